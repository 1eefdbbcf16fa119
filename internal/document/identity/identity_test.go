package identity_test

import (
	"strings"
	"testing"
	"time"

	"regstream/internal/document"
	"regstream/internal/document/identity"
	"regstream/internal/page/annotate/timelimit"
	"regstream/internal/testkit/marked"
	"regstream/schemas"
)

func TestADocumentHasItsOwnNumberAndShortTitle(t *testing.T) {
	const dora = "DORA, Digital Operational Resilience Act"
	for _, c := range []struct{ title, text, want string }{
		{"", "DIRECTIVE (EU) 2031/843 OF THE COUNCIL of 3 May 2031 amending Directive 2009/138/EC", "32031L0843|"},
		{"Regulation (EU) 2022/2554 of the Council (Resilience Act)", "Text.", "32022R2554|" + dora + ", Resilience Act"},
		{"", "02022R2554 — FR — 01.02.2031 — 000.001\n\nRÈGLEMENT (UE) 2022/2554", "32022R2554|" + dora},
		{"", "§ 77.2 14 CFR Ch. I (1–1–31 Edition)\n\nPART 77—FERRIES", "14 CFR part 77|"},
		{"", "§ 77.2 14 CFR Ch. I (1–1–31 Edition)\n\nor sink.\n\n§ 77.3 Ferries.\n\n(a) They float.", "14 CFR part 77|"},
		{"14 CFR 77.3 Ferries", "Text.", "14 CFR 77.3|"},
		{"14 CFR 77 Ferries", "Text.", "14 CFR part 77|"},
		{"", "§ 9.1 Authority.\n\nThe regulation in this part, known as Regulation Q, binds banks.", "|Regulation Q"},
		{"No. 4 of 2031: Ferries", "1. This Act is called the Ferry Act, and commences today.", "2031 No. 4|Ferry Act"},
		{"", "1. This Act is the Ferries Act 2031.", "|Ferries Act 2031"},
		{"", "1. This Act is the Minister's to administer.", "|"},
		{"FERRIES LAW VALE LAW No. 3 of 2031", "Text.", "2031 No. 3|"},
		{"A law amending Law No. 3 of 2031", "Text.", "|"},
		{"Ferries", "VFA Notice 12\n\n1. A ferry must float.", "VFA Notice 12|"},
		{"", "Dz.U. z 2031 r. poz. 7\n\nUSTAWA", "Dz.U. z 2031 r. poz. 7|"},
		{"", "Uchwała o promach\n\nz dnia 3 maja 2031 r. (Dz.U. z 2031 r. poz. 7)", "Dz.U. z 2031 r. poz. 7|"},
		{"Uchwała o zmianie uchwały z dnia 3 maja 2031 r. (Dz.U. z 2031 r. poz. 7)", "Tekst.", "|"},
		{"A decree", "Chapter 1\nScope\n\nDirective 2031/15/EU of the Council", "|"},
		{"16 CFR Part 435", "Text.", "16 CFR part 435|"},
		{"Act No. 7 of 2031", "1. This Act may be cited as the Ferries Act, 2031.", "2031 No. 7|Ferries Act, 2031"},
		{"A guide", "Firms must follow Regulation (EU) 2022/2554 of the Council.", "|"},
	} {
		clauses := document.Read(marked.Pages(c.text)).Nodes()
		identifiers := identity.Identifiers(c.title, clauses, c.text)
		got := strings.Join(identifiers, ", ") + "|" + strings.Join(identity.Aliases(c.title, clauses, identifiers), ", ")
		if got != c.want {
			t.Errorf("%q with %q has %q, want %q", c.title, c.text, got, c.want)
		}
	}
}

func TestAnActIsDatedByItsOwnJournal(t *testing.T) {
	const polishJournal = "DZIENNIK USTAW\nRZECZYPOSPOLITEJ POLSKIEJ\n\nWarszawa, dnia 5 czerwca 2031 r.\nPoz. 7\n"
	for front, want := range map[string]string{
		polishJournal: "2031-06-05",
		polishJournal + "w sprawie ogłoszenia jednolitego tekstu ustawy":                  "0001-01-01",
		"5.6.2031 EN Official Journal of the European Union L 14/7":                       "2031-06-05",
		"Official Journal\n2031/16 18.1.2031\n(1) OJ L 141, 5.6.2015, p. 73.":             "2031-01-18",
		"02031R0016 — EN — 09.01.2033 — 001\nOfficial Journal\n(OJ L 15 9.6.2031, p. 40)": "2031-06-09",
		"A guide to the Official Journal\n(OJ L 15 9.6.2031, p. 40)":                      "0001-01-01",
	} {
		if got := identity.Published(front).Format(time.DateOnly); got != want {
			t.Errorf("Published(%q) = %s, want %s", front, got, want)
		}
	}
}

func TestCommencementIsOneDayForTheWholeDocument(t *testing.T) {
	const twentieth = "This Regulation shall enter into force on the twentieth day following that of its publication."
	published := time.Date(2031, 1, 31, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		texts     []string
		published time.Time
		want      string
	}{
		{[]string{"These Regulations come into force on 6th April 2031."}, time.Time{}, "2031-04-06"},
		{[]string{twentieth}, published, "2031-02-20"},
		{[]string{twentieth}, time.Time{}, ""},
		{[]string{"This Act comes into force one month after its publication."}, published, "2031-02-28"},
		{[]string{"This Order comes into force on the day following its publication."}, published, "2031-02-01"},
		{[]string{"Art. 9. Ustawa wchodzi w życie po upływie 21 dni od dnia ogłoszenia."}, published, "2031-02-22"},
		{[]string{"Art. 9. Ustawa wchodzi w życie po upływie 21 dni od dnia ogłoszenia."}, time.Time{}, ""},
		{[]string{"Uchwała wchodzi w życie po upływie trzech miesięcy od ogłoszenia."}, published, "2031-05-01"},
		{[]string{"§ 4. Zarządzenie wchodzi w życie z dniem 1 września 2032 r."}, time.Time{}, "2032-09-01"},
		{[]string{"Zarządzenie wchodzi w życie z dniem 31 września 2032 r."}, published, ""},
		{[]string{"Uchwała wchodzi w życie z dniem ogłoszenia."}, published, "2031-01-31"},
		{[]string{"Uchwała wchodzi w życie z dniem następującym po dniu ogłoszenia."}, published, "2031-02-01"},
		{[]string{"Niniejsza decyzja wchodzi w życie trzeciego dnia po jej opublikowaniu."}, published, "2031-02-03"},
		{
			[]string{"Dekret wchodzi w życie pierwszego dnia miesiąca następującego po miesiącu ogłoszenia."},
			published.AddDate(0, 0, 9), "2031-03-01",
		},
		{[]string{"Przepis art. 5 wchodzi w życie z dniem 1 maja 2032 r."}, published, ""},
		{[]string{"Section 5 comes into force on 1 May 2031."}, published, ""},
		{[]string{"This Act takes effect July 1, 2031.", "This Act takes effect May 1, 2032."}, published, ""},
	} {
		var provisions []*schemas.Provision
		for _, text := range c.texts {
			provisions = append(provisions, &schemas.Provision{Text: text, TimeLimits: timelimit.Find([]rune(text), "")})
		}
		got := ""
		if found := identity.Commencement(provisions, c.published); found != nil {
			got = found.Date
		}
		if got != c.want {
			t.Errorf("Commencement(%q) = %q, want %q", c.texts, got, c.want)
		}
	}
}
