package duty

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheActorIsWhoeverTheMainClauseBinds(t *testing.T) {
	for text, want := range map[string]string{
		"1. Member States shall ensure that obliged entities keep records.":                "Member States authority",
		"(2) Where a bank, an insurer or a broker fails, the competent authority may act.": "competent authority authority",
		"A payment insti-\ntution that serves banks, funds or courts must not lend.":       "payment insti- tution firm",
		"6.2 Subject to paragraph 3, the compliance officer is required to report.":        "compliance officer individual",
		"The policy must be approved by the board of directors.":                           "board of directors individual",
		"A person who lies commits an offence.":                                            "person ",
		"The central bank should publish it.":                                              "central bank authority",
		"PSPs are expected to test their systems.":                                         "PSPs firm",
		"The Authority expects firms to train their staff.":                                "firms firm",
		"The report shall be short. Each insurer should sign it.":                          "insurer firm",
		"SYSC 7.1.5 R A bank holding company may apply to the court.":                      "bank holding company firm",
		"If a creditor finds an error, it shall correct it.":                               "creditor firm",
		"It shall be sent by email by the Board of Directors.":                             "Board of Directors individual",
		"The customer shall be informed.":                                                  "",
		"Records shall be kept in the country.":                                            "",
		"The notice must state the fee.":                                                   "",
		"“agent” means a person whom a firm may appoint.":                                  "",
		"": "",
	} {
		got := ""
		if actor := Actor([]rune(text)); actor != nil {
			got = actor.Text + " " + actor.Type
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTimeLimitsHaveTheirDurationOrDate(t *testing.T) {
	for text, want := range map[string]string{
		"Report within 30\ndays of the event.":                                    "within 30 days=P30D",
		"Reply no later than seven (7) working days after.":                       "no later than seven (7) working days=P7D business",
		"Notify without undue delay, and within 72 hours.":                        "without undue delay=; within 72 hours=PT72H",
		"Keep it for a period of at least five years.":                            "for a period of at least five years=P5Y",
		"Give twenty-one days’ notice.":                                           "twenty-one days=P21D",
		"Pay within one hundred and eighty days.":                                 "within one hundred and eighty days=P180D",
		"By 17 January 2027, and before March 1, 2028.":                           "By 17 January 2027=2027-01-17; before March 1, 2028=2028-03-01",
		"File by 31 March each year.":                                             "by 31 March=",
		"File by 31 February 2027.":                                               "by 31 February 2027=",
		"Review at least annually, and test every 6 months.":                      "at least annually=P1Y recurring; every 6 months=P6M recurring",
		"Pay within 1,095 days, or within one year and six months.":               "within 1,095 days=P1095D; within one year and six months=P1Y6M",
		"File by the 15th day of each month, or by the fifth business day after.": "by the 15th day=; by the fifth business day=P5D business",
		"Report monthly, by 1 Jan 2027, on one month’s notice.":                   "monthly=P1M recurring; by 1 Jan 2027=2027-01-01; one month’s=P1M",
		"The monthly fee is increased by 2 years of interest.":                    "",
		"Liable to imprisonment for not more than 2 years.":                       "",
		"Cards issued before 1 May 2019 stay valid.":                              "",
		"The year immediately preceding the audit.":                               "",
	} {
		var got []string
		for _, l := range TimeLimits([]rune(text)) {
			got = append(got, fmt.Sprintf("%s=%s%s%s%s", l.Text, l.Duration, l.Date, map[bool]string{true: " business"}[l.BusinessDays], map[bool]string{true: " recurring"}[l.Recurring]))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzSpansLieInTheText(f *testing.F) {
	for _, seed := range []string{"shall", "the and or must", "by be by", ". Bank of may", "within 1-", "İ expects", "a firm and must be told by"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		runes := []rune(text)
		if a := Actor(runes); a != nil && (a.Start >= a.End || a.End > len(runes)) {
			t.Errorf("got %+v", a)
		}
		end := 0
		for _, l := range TimeLimits(runes) {
			if l.Start < end || l.Start >= l.End {
				t.Errorf("got %+v after %d", l, end)
			}
			end = l.End
		}
	})
}
