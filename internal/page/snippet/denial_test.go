package snippet

import "testing"

func TestANegativeSubjectTurnsAPermissionIntoAProhibition(t *testing.T) {
	kinds := []string{"obligation", "permission", "prohibition"}
	for text, want := range map[string]string{
		"No person may trade.": "prohibition",
		"(4) Subject to s. 3, no broker who is suspended under r. 12.5 (b), or its agent,\nmay trade.": "prohibition",
		"7.2 No officer of a bank, while on leave, may sign.":                                          "prohibition",
		"From 1 May 2031, no firm may trade.":                                                          "prohibition",
		"If, after a week, no reply comes, the Office may act.":                                        "permission",
		"A person may trade.":                                "permission",
		"Where no objection arrives, a firm may proceed.":    "permission",
		"No fee is payable, and the Office may waive costs.": "permission",
		"No later than 1 June, a firm may object.":           "permission",
		"No appeal exists. The Office may review a case.":    "permission",
		"No firm need report, but it may do so.":             "permission",
		"Notice No 5 applies, and a firm may rely on it.":    "permission",
	} {
		if got := kinds[largest(withDenial([]float64{-3, -1, -2}, kinds, []rune(text)))]; got != want {
			t.Errorf("%q is a %s, want a %s", text, got, want)
		}
	}
	if got := largest(withDenial([]float64{-1, -2, -3}, kinds, []rune("No person may trade."))); got != 0 {
		t.Errorf("the model's obligation became a %s", kinds[got])
	}
}

func TestAWaiverOrAMayThatNothingDeniesIsNoProhibition(t *testing.T) {
	kinds := []string{"obligation", "permission", "prohibition"}
	for text, want := range map[string]string{
		"20. A resident may receive visitors.":                    "permission",
		"(4)(a) From 1 May 2031, a firm may lend and may borrow.": "permission",
		"(2) No operator is required to keep a copy.":             "permission",
		"Nothing in this Part prevents a firm from lending.":      "permission",
		"No person who is required to register may trade.":        "prohibition",
		"Nothing in a report shall be disclosed.":                 "prohibition",
		"A firm may not lend.":                                    "prohibition",
		"Only a nurse may give an injection.":                     "prohibition",
		"Neither party may appeal.":                               "prohibition",
		"Lending is prohibited, as the Office may direct.":        "prohibition",
		"A firm shall stop lending, as the Office may direct.":    "prohibition",
		"(b) of the Board may trade.":                             "prohibition",
		"A firm may lend to its staff":                            "prohibition",
	} {
		if got := kinds[largest(withDenial([]float64{-3, -2, -1}, kinds, []rune(text)))]; got != want {
			t.Errorf("%q is a %s, want a %s", text, got, want)
		}
	}
}
