package timelimit

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// describe gives each limit as "text=relation value (trigger)".
func describe(text, jurisdiction string) string {
	var all []string
	for _, l := range Find([]rune(text), jurisdiction) {
		line := strings.TrimSpace(l.Text + "=" + l.Relation + " " + l.Duration + l.Date + l.DayOfYear)
		if l.BusinessDays {
			line += " business"
		}
		if l.Trigger != nil {
			line += " (" + l.Trigger.Text + ")"
		}
		all = append(all, line)
	}
	return strings.Join(all, "; ")
}

func TestATimeLimitHasItsRelationValueAndTrigger(t *testing.T) {
	for _, c := range [][2]string{
		{"Report within 30\ndays of the event.", "within 30 days=within P30D (event)"},
		{"Write at least 30 days before the change.", "at least 30 days=before P30D (change)"},
		{"Reply no later than seven (7) working days after.", "no later than seven (7) working days=within P7D business"},
		{
			"Notify without undue delay, and within 72 hours.",
			"without undue delay=promptly; within 72 hours=within PT72H",
		},
		{"Keep it for a period of at least five years.", "for a period of at least five years=for P5Y"},
		{"Give twenty-one days’ notice.", "twenty-one days=before P21D"},
		{"Pay within one hundred and eighty days.", "within one hundred and eighty days=within P180D"},
		{"Pay within 1,095 days.", "within 1,095 days=within P1095D"},
		{"Pay within one year and six months.", "within one year and six months=within P1Y6M"},
		{"Pay within a year and a half.", "within a year and a half=within P18M"},
		{"Pay within two and one-half months.", "within two and one-half months=within P2.5M"},
		{"Report within half an hour.", "within half an hour=within PT30M"},
		{"Reply within ﬁve days.", "within ﬁve days=within P5D"},
		{"On receipt of a complaint, reply within a week.", "within a week=within P1W (receipt of a complaint)"},
		{"That period may be extended by two months.", "by two months=for P2M"},
		{
			"It enters into force on the twentieth day following its publication.",
			"on the twentieth day=within P20D (its publication)",
		},
		{"File by the fifth business day after.", "by the fifth business day=within P5D business"},
		{"File by the 15th day of each month.", "by the 15th day of each month=by"},
		{"By 17 January 2027, report.", "By 17 January 2027=by 2027-01-17"},
		{"Report before March 1, 2028.", "before March 1, 2028=by 2028-03-01"},
		{"Report by 1 Jan 2027.", "by 1 Jan 2027=by 2027-01-01"},
		{"Comply by the 1st day of March, 2027.", "by the 1st day of March, 2027=by 2027-03-01"},
		{"File by 31/03/2027.", "by 31/03/2027=by 2027-03-31"},
		{"File by 31 March each year.", "by 31 March each year=by --03-31"},
		{"File by the end of September each year.", "by the end of September each year=by --09-30"},
		{"File by 31 February 2027.", "by 31 February 2027=by"},
		{"The term is extended to 1 April 2027.", "1 April 2027=by 2027-04-01"},
		{"It shall apply from 10 July 2027.", "from 10 July 2027=from 2027-07-10"},
		{"Review at least annually, and test every 6 months.", "at least annually=every P1Y; every 6 months=every P6M"},
		{"Inspect each tank every month.", "every month=every P1M"},
		{"Meet twice a year.", "twice a year=every P6M"},
		{"Report monthly, on one month’s notice.", "monthly=every P1M; one month=before P1M"},
		{"Reply in a clear and timely manner.", "in a clear and timely manner=promptly"},
		{"Set it up at the earliest.", "at the earliest=promptly"},
		{"The Minister shall, in each year, report.", "each year=every P1Y"},
		{"Test at least one pump per year.", "per year=every P1Y"},
		{"Submit a bi-annual report within 48 hrs.", "bi-annual=every P6M; within 48 hrs=within PT48H"},
		{"He shall not sail within six weeks of the ban.", "within six weeks=for P6W (ban)"},
		{"This part expires September 1, 2031.", "expires September 1, 2031=by 2031-09-01"},
		{"Pay within (7) seven days.", "within (7) seven days=within P7D"},
		{"Pay within (30) days, or within 24hours.", "within (30) days=within P30D; within 24hours=within PT24H"},
		{"Pay within a three (3)-month period.", "within a three (3)-month=within P3M"},
		{"Settle within T+2 market days.", "within T+2 market days=within P2D business"},
		{"Pay within two to three days.", "within two to three days=within P3D"},
		{"Pay within 2-3 days.", "within 2-3 days=within P3D"},
		{"Pay by next working day.", "by next working day=within P1D business"},
		{"Pay within 3 days upon receipt.", "within 3 days=within P3D (receipt)"},
		{"File by the 7th of the next month.", "by the 7th of the next month=by"},
		{"File by the end of 2031.", "by the end of 2031=by 2031-12-31"},
		{"Keep the logs at least 10 years.", "at least 10 years=for P10Y"},
		{"The tenor of the loan shall be seven years.", "seven years=for P7Y"},
		{"Give a grace period of 15 days.", "period of 15 days=for P15D"},
		{"Test on a six-monthly basis.", "on a six-monthly basis=every P6M"},
		{"It shall send six monthly reports.", ""},
		{"Test at quarterly intervals, and every other year.", "at quarterly intervals=every P3M; every other year=every P2Y"},
		{"An annual audit must be made.", "annual=every P1Y"},
		{"The firm shall give immediate notice.", "immediate=promptly"},
		{"Report by the end of the day.", "by the end of the day=within P0D"},
		{"Report by close of business.", "by close of business=within P0D"},
		{"Pay by the end of the business day after the sale.", "by the end of the business day=within P1D business (sale)"},
		{"Pay by the end of the next working day.", "by the end of the next working day=within P1D business"},
		{"File by the end of the following month.", "by the end of the following month=by"},
		{"File before year-end.", "before year-end=by"},
		{"File by the end of each calendar year.", "by the end of each calendar year=by --12-31"},
		{"File by the end of the day on 1 May 2031.", "by the end of the day on 1 May 2031=by 2031-05-01"},
		{"It shall count the fares at the end of each day.", "at the end of each day=every P1D"},
		{"It shall list the fares that it held at the end of each day.", ""},
		{"Write three months before the end of the year.", "three months=before P3M (end of the year)"},
		{"Pay within 9 days of the end of the month.", "within 9 days=within P9D (end of the month)"},
		{
			"It shall reply within— (a) 5 days of a call; or (b) 9 days of a letter.",
			"5 days=within P5D (call); 9 days=within P9D (letter)",
		},
		{"Act within such period, not exceeding 60 days, as is set.", "not exceeding 60 days=within P60D"},
		{"The master has 30 days to object.", "30 days=within P30D"},
		{"The loan shall be repaid in 12 months.", "12 months=within P12M"},
		{"A trial period of 9 days shall be allowed.", "period of 9 days=for P9D"},
		{"It shall cease to be effective on 1 May 2031.", "cease to be effective on 1 May 2031=by 2031-05-01"},
		{
			"Write not less than 10 nor more than 60 days before the vote.",
			"not less than 10=before P10D (vote); nor more than 60 days=before P60D (vote)",
		},
		{
			"Write at least two weeks, but not more than 60 days before the vote.",
			"at least two weeks=before P2W (vote); not more than 60 days=before P60D (vote)",
		},
		{
			"Meet within not less than 14 days and not more than 30 days after the request.",
			"within not less than 14 days=for P14D (request); not more than 30 days=within P30D (request)",
		},
		{"In no case shall it be put off more than 60 days after the find.", "more than 60 days=within P60D (find)"},
		{"A firm shall not hold the key longer than six months.", "longer than six months=for P6M"},
		{"It shall not hear a claim that arose more than three years before.", ""},
		{"A firm shall delete the file after five years.", "after five years=within P5Y"},
		{"The permit expires after 12 months.", "after 12 months=within P12M"},
		{"Faults still open after 3 months are grave.", ""},
		{"A court may order not more than 90 hours of community work.", ""},
		{"Pay within 10 131 days.", "within 10 131 days=within"},
		{"It is amended by striking “within 5 years”.", ""},
		{"It covers a claim that was filed with the court on or before 1 May 2019.", ""},
		{"Sums unclaimed for seven years are forfeit.", ""},
		{"Count the loans that fall due within the 30-day horizon.", ""},
		{"“Alarm” means a device that immediately shows a fire.", ""},
		{"The monthly fee is increased by 2 years of interest.", ""},
		{"Liable to imprisonment for not more than 2 years.", ""},
		{"An employee who has worked for six months may apply.", ""},
		{"The fine doubles for a second conviction within 3 years.", ""},
		{"A fine is due for each day.", ""},
		{"A child is a person under 13 years of age.", ""},
		{"Cards issued before 1 May 2019 stay valid.", ""},
		{"The year immediately preceding the audit.", ""},
	} {
		if got := describe(c[0], ""); got != c[1] {
			t.Errorf("Find(%q) = %q, want %q", c[0], got, c[1])
		}
	}
}

func TestTheJurisdictionSettlesTheOrderOfDayAndMonth(t *testing.T) {
	for jurisdiction, want := range map[string]string{"US": " 2027-03-04", "GB": " 2027-04-03", "CA": "", "": ""} {
		want = "by 03/04/2027=by" + want
		if got := describe("File by 03/04/2027.", jurisdiction); got != want {
			t.Errorf("Find in %q = %q, want %q", jurisdiction, got, want)
		}
	}
}

func TestLimitsLieInAnyTextAndDoNotOverlap(t *testing.T) {
	words := strings.Fields(`within by for every once a the of on at least 30 1st half and days month’s May 2027 , . ( )
		before after notice as soon immediately annually period end next 1/2 - İ receipt upon`)
	rng := rand.New(rand.NewPCG(21, 0))
	for range 5000 {
		var text []rune
		for range rng.IntN(12) {
			text = append(text, []rune(words[rng.IntN(len(words))]+" ")...)
		}
		end := 0
		for _, l := range Find(text, "") {
			badTrigger := l.Trigger != nil && (l.Trigger.Start >= l.Trigger.End || l.Trigger.End > len(text))
			if l.Start < end || l.Start >= l.End || l.End > len(text) || badTrigger {
				t.Fatalf("Find(%q) gave %+v after offset %d", string(text), l, end)
			}
			end = l.End
		}
	}
}
