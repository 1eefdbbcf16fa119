package revision_test

import (
	"fmt"
	"strings"
	"testing"

	"regstream/internal/document/revision"
	"regstream/schemas"
)

// after gives the next revision, with no model.
func after(tb testing.TB, previous *revision.Revision, pages []*schemas.PageResult) *revision.Revision {
	tb.Helper()
	r, err := revision.Next(tb.Context(), previous, pages, revision.NoModel{})
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

// revised gives the revision after some versions of a new document.
func revised(t *testing.T, versions ...[]*schemas.PageResult) (r *revision.Revision) {
	t.Helper()
	for _, pages := range versions {
		r = after(t, r, pages)
	}
	return r
}

// numbered makes a provision of each line.
func numbered(texts ...string) string {
	var document strings.Builder
	for i, line := range strings.Split(strings.Join(texts, "\n"), "\n") {
		fmt.Fprintf(&document, "⟦%d %s⟧\n", i+1, line)
	}
	return document.String()
}

const (
	stockWording = `This Notice is issued under section 12 of the Financial Services Act.
A firm that fails to comply with this Notice commits an offence and is liable to a fine.
The Authority may exempt a firm from any requirement of this Notice by notice in writing.
This Notice takes effect thirty days after the date of its publication.`
	onReports = `A firm must report each doubtful payment to the Authority within five days.
A firm must keep a copy of every report for six years.
A firm must not tell a customer that a report has been made.
A firm must name an officer who decides what is to be reported.`
	onOutsourcing = `A firm must assess a supplier before it outsources any critical function.
A firm must have a written contract that gives its auditors access to the premises.
A firm must test its plan for leaving the arrangement once a year.
A firm must list all subcontractors in a register.`
	fees = `A bank must pay an annual fee of EUR 500.
An applicant must pay EUR 200 with its application.
A late payment bears interest at 4 per cent.
The Authority may waive a fee in case of hardship.
No fee is refunded when a licence is surrendered.
A copy of the register costs EUR 10.`
	feesReworded = `Each bank shall pay EUR 650 as its annual supervision fee.
Every application shall be accompanied by EUR 250, paid by the applicant.
Interest of 6 per cent accrues on payments made late.
Where hardship is shown, fees can be waived by the Authority.
Surrender of a licence gives no right to any refund.
The cost of each register copy is EUR 15.`
)

func TestAnotherTextIsUnrelatedAndARewriteIsNot(t *testing.T) {
	const insurers = "⟪Solvency⟫\n⟦1 An insurer shall appoint an actuary.⟧\n" +
		"⟦2 An insurer shall hold capital against its risks.⟧"
	const maintenance = "This site is down for maintenance. Please try again later."
	notice := numbered(stockWording, onReports)
	halfNew := numbered(stockWording, onOutsourcing)
	const title = "⟪Notice on Reports, 3 May 2024⟫\n"
	const laterTitle = "⟪Revised Notice on Reports, 9 June 2026⟫\n"
	const otherTitle = "⟪Notice on Outsourcing⟫\n"
	for name, c := range map[string]struct {
		old   string
		pages []*schemas.PageResult
		want  bool
	}{
		"another notice":              {act, given(insurers), true},
		"one with no page count":      {act, uncounted(given(insurers)), true},
		"one with a scanned cover":    {act, unreadable(given("\f" + insurers)), true},
		"a maintenance page":          {act, given(maintenance), true},
		"one with no count":           {act, uncounted(given(maintenance)), true},
		"only the heading":            {act, given("⟪Reports⟫"), true},
		"the same stock wording":      {title + notice, given(otherTitle + halfNew), true},
		"a title that a rule names":   {title + notice, given("⟪Notice on Firms⟫\n" + halfNew), true},
		"other rules of the same cut": {numbered(onReports), given(numbered(onOutsourcing)), true},

		"three of four written anew":  {act, given(insurers + "\n" + fourth), false},
		"the same and much more":      {act, given(act + strings.Repeat("\f"+insurers, 40)), false},
		"the last page, with no more": {act, given(act)[1:], false},
		"half repealed":               {notice, given(numbered(onReports)), false},
		"a third replaced":            {numbered(fees, onReports), given(numbered(fees, onOutsourcing)), false},
		"half replaced":               {notice, given(halfNew), false},
		"the first half replaced":     {numbered(onReports, stockWording), given(numbered(fees, stockWording)), false},
		"half, under a later title":   {title + notice, given(laterTitle + halfNew), false},
		"half, with the title unread": {title + notice, unreadable(given("\f" + otherTitle + halfNew)), false},
		"only another title":          {title + notice, given(otherTitle + notice), false},
		"twice as long":               {notice, given(numbered(stockWording, fees, onReports, onOutsourcing)), false},
		"every rule reworded":         {numbered(fees), given(numbered(feesReworded)), false},
		"reworded and renumbered":     {numbered(fees), given(numbered("Fees are due in May.", feesReworded)), false},
		"nothing to lose":             {maintenance, given(act), false},
	} {
		if r := revised(t, given(c.old), c.pages); r.Unrelated() != c.want {
			t.Errorf("%s: Unrelated is %t with %+v, want %t", name, r.Unrelated(), r.Overlap, c.want)
		}
	}
}
