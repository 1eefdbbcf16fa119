package tree_test

import (
	"testing"

	"regstream/internal/document/tree"
)

func TestALineMaySpellOutItsWholePath(t *testing.T) {
	wantOutlines(t, map[string]string{
		"titles": `
			§ 7.1 Ferries                   | § 7.1 <heading>
			(a) A ferry must float.         | § 7.1(a)
			(b) A ferry must have a plan.   | § 7.1(b)
			(b)(1) It must be written.      | § 7.1(b)(1)
			(b)(2) It must have two parts.  | § 7.1(b)(2)
			(b)(2)(i) One must list risks.  | § 7.1(b)(2)(i)
			(A) Fog is a risk.              | § 7.1(b)(2)(i)(A)
			(B) Ice is a risk.              | § 7.1(b)(2)(i)(B)
			(b)(2)(ii) One must list boats. | § 7.1(b)(2)(ii)
			(c) A ferry must ring.          | § 7.1(c)`,
		"sections": `
			1. (1) A ferry must float. | 1; 1(1)
			1. (2) A ferry must ring.  | 1(2)
			2. (1) A raft must float.  | 2; 2(1)
			2. (2) A raft must ring.   | 2(2)`,
	})
	clauses := tree.Build(textPages("(a) Plans.\n\n(a)(1) Write one.\n\n(a)(2) Keep it."))
	if c := clauses[2]; c.Number != "(a)(2)" || c.Text[c.Lead:] != "Keep it." {
		t.Errorf("the last clause has the number %q and the words %q, want (a)(2) and Keep it.", c.Number, c.Text[c.Lead:])
	}
}

func TestAListUnderATitleWhoseNumberFitsNowhereIsNotCertain(t *testing.T) {
	wantOutlines(t, map[string]string{"a stray letter": `
		1. A ferry must float.   | 1
		(a) It must be sound.    | 1(a)
		(q) Bells                | 1(a)? <heading>
		(i) One must hang.       | 1(a)(i)?
		(ii) It must be loud.    | 1(a)(ii)?
		(b) It must be dry.      | 1(b)
		(c) It must be clean.    | 1(c)
		2. A raft must float.    | 2`,
	})
}

func TestLetteredHeadingsStayInTheirRomanSection(t *testing.T) {
	bold := func(top float64, text string) piece {
		p := at(50, top, 10, text)
		p.Bold = true
		return p
	}
	const long = "Whether ferries that cross at night should carry more lamps than they do."
	clauses := tree.Build(pagesOf([]piece{
		bold(50, "I. Background"), bold(80, "A. History"), at(50, 110, 10, "Ferries are old."),
		bold(140, "B. Reform"), at(50, 170, 10, "Some are new."),
		bold(200, "C. Engines"), at(50, 230, 10, "Most have one."),
		bold(260, "II. Questions"), bold(290, "A. Bells"), at(50, 320, 10, "1. Is one enough?"),
		at(50, 350, 10, "B. "+long), at(50, 380, 10, "2. Are lamps dear?"),
		at(50, 410, 10, "C. "+long), at(50, 440, 10, "3. Are they bright?"),
		at(50, 470, 10, "D. "+long), at(50, 500, 10, "4. Do they last?"), at(50, 530, 10, "5. Who sells them?"),
	}))
	wantClauses(t, clauses, "I <heading>", "I, A <heading>", "I, A", "I, B <heading>", "I, B", "I, C <heading>", "I, C",
		"II <heading>", "II, A <heading>", "1", "II, B", "2", "II, C", "3", "II, D", "4", "5")
}

func TestLettersThatRunIntoALaterSectionKeepTheirOwn(t *testing.T) {
	wantOutlines(t, map[string]string{"where others start again": `
		I. FERRIES          | I <heading>
		A. BELLS            | I, A <heading>
		One must hang.      | I, A
		B. LAMPS            | I, B <heading>
		One must burn.      | I, B
		II. RAFTS           | II <heading>
		C. LONG POLES       | II, C? <heading>
		One must reach.     | II, C?
		III. BARGES         | III <heading>
		A. ROPES            | III, A <heading>
		One must hold.      | III, A
		B. HORSES           | III, B <heading>
		One must pull.      | III, B`,
	})
}

func TestTheSectionsOfOtherActsAtTheEndAreCitedWithTheirAct(t *testing.T) {
	wantOutlines(t, map[string]string{
		"after the text": `
			1. A ferry must float.         | 1
			2. A ferry must ring.          | 2
			RELATED PROVISIONS             | <heading>
			— 2031, c. 3, s. 1             | 2031, c. 3, s. 1? <note>
			1. (1) An old ferry is exempt. | 2031, c. 3, s. 1; 2031, c. 3, s. 1(1)
			(2) So is an old raft.         | 2031, c. 3, s. 1(2)
			— 2032, c. 9, s. 7(1)          | 2032, c. 9, s. 7? <note>
			(1) A new ferry must wait.     | 2032, c. 9, s. 7(1)?
			— 2033, c. 1, s. 4             | 2033, c. 1, s. 4? <note>
			2.1 A barge must wait.         | 2033, c. 1, s. 4?`,
		"a mere list of Acts": `
			1. A ferry must float.         | 1
			AMENDED BY                     | <heading>
			— 2031, c. 3, s. 8             | <note>
			2. A ferry must ring.          | 2`,
	})
}

func TestEndnotesInTheContentsTakeNoneOfTheText(t *testing.T) {
	wantOutlines(t, map[string]string{"as the last entry": `
		Contents               |
		Duties                 |
		Endnotes               | <heading>
		1. A ferry must float. | 1
		2. A ferry must ring.  | 2`,
	})
}

func TestEachNoticeOfAGazetteIsNumberedApart(t *testing.T) {
	wantOutlines(t, map[string]string{
		"a whole issue": `
			§ 7.1 Ferries                       | § 7.1 <heading>
			(a) A ferry must float.             | § 7.1(a)
			(b) A ferry must ring.              | § 7.1(b)
			[FR Doc. 2031-17 Filed 2-9-31; 8 am]| § 7.1(b)
			I. BACKGROUND                       | FR Doc. 2031-18, I <heading>
			Rafts are old.                      | FR Doc. 2031-18, I
			II. COSTS                           | FR Doc. 2031-18, II <heading>
			[FR Doc. 2031-18 Filed 2-9-31; 8 am]| FR Doc. 2031-18, II`,
		"a notice after the end of another": `
			§ 7.1 Ferries                       | § 7.1 <heading>
			[FR Doc. 2031-17 Filed 2-9-31; 8 am]| § 7.1
			I. BACKGROUND                       | I <heading>
			Rafts are old.                      | I
			II. COSTS                           | II <heading>
			There are none.                     | II`,
	})
}
