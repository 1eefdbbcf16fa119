package pdf_test

import (
	"testing"

	"regstream/internal/testkit/sample"
)

// enDash and the others are in the sample font's encoding.
const enDash, emDash, sectionSign = "\x96", "\x97", "\xa7"

func TestTheTitleOfAUSDocumentComesFromItsSetForm(t *testing.T) {
	// paragraphs sets them apart, and in bold if they start with a star.
	paragraphs := func(texts ...string) (page sample.Page) {
		for i, text := range append(texts, bill...) {
			draw := sample.Text
			if text[0] == '*' {
				draw, text = sample.Bold, text[1:]
			}
			y := 60 + 30*float64(min(i, len(texts))) + 12*float64(max(i-len(texts), 0))
			page.Content += draw(72, y, text)
		}
		return page
	}
	const cfrHead = "*99 CFR Ch. IV (1" + enDash + "1" + enDash + "26 Edition)"
	for want, page := range map[string]sample.Page{
		"Records of Removed Vehicles": sample.Lines("DEPARTMENT OF TOWING", "99 CFR Part 7", "[Docket No. 12]",
			"Records of Removed Ve-", "hicles", "AGENCY: Office of Towing.", "ACTION: Final rule."),
		"99 CFR Part 7: TOWING": paragraphs(cfrHead, "*"+sectionSign+" 6.9 Fees.", "*PART 7"+emDash+"TOWING",
			"*"+sectionSign+" 7.1 Scope."),
		"99 CFR 6.9: Fees":      paragraphs(cfrHead, "and to keep it.", "*"+sectionSign+" 6.9 Fees."),
		"99 CFR Part 7: Towing": sample.Lines("99 CFR Part 7 (up to date as of 1/02/2026)", "Towing", bill[0]),
		"Fair Towing Act of 2026": paragraphs("*IN THE SENATE OF THE UNITED STATES", "*A BILL",
			`This Act may be cited as the "Fair Towing Act of 2026".`),
		"Public Law 199–7: To regulate the towing of vehicles": paragraphs("*Public Law 199"+enDash+"7",
			"*199th Congress", "*An Act", "To regulate the towing of vehicles."),
		"H. R. 12: To regulate the towing of vehicles": paragraphs("199TH CONGRESS", "*H. R. 12",
			"To regulate the towing of vehicles.", "*IN THE HOUSE OF REPRESENTATIVES"),
		"Notices to the owners of vehicles": paragraphs("*OFFICE OF TOWING RULES", "Dear Sir/Madam,",
			"*Notices to the owners of vehicles"),
	} {
		if got := mustRead(t, page).Title; got != want {
			t.Errorf("the document is called %q, want %q", got, want)
		}
	}
}
