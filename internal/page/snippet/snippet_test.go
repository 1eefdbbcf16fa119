package snippet

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// tagged makes a page in which each letter is a token, and is its own tag.
func tagged(text, classes string) Page {
	page := Page{Text: []rune(text), Heads: map[string]tagging.Head{"boundary": certain(text, classes)}}
	t := &page.Tokens
	for _, match := range regexp.MustCompile(`(\s*)\S`).FindAllStringSubmatchIndex(text, -1) {
		gap := text[match[2]:match[3]]
		t.Start, t.End = append(t.Start, match[1]-1), append(t.End, match[1])
		t.OpensWord, t.OpensLine = append(
			t.OpensWord,
			gap != "" || match[0] == 0,
		), append(
			t.OpensLine,
			strings.Contains(gap, "\n") || match[0] == 0,
		)
		t.InLongLine = append(t.InLongLine, !strings.Contains(text, "\n"))
	}
	return page
}

func certain(tags, classes string) tagging.Head {
	head := tagging.Head{Classes: strings.Split(classes, "")}
	for _, tag := range strings.Join(strings.Fields(tags), "") {
		row := make([]float32, len(classes))
		row[strings.IndexRune(classes, tag)] = 1
		head.Probabilities = append(head.Probabilities, row...)
	}
	return head
}

func TestBoundaries(t *testing.T) {
	words, lines := Rules{IgnoreOThreshold: 2}, Rules{IgnoreOThreshold: 2, CutAtLines: true}
	for name, c := range map[string]struct {
		text, classes string
		rules         Rules
		want          []string
	}{
		"plain":                           {"O B I E O B E", "OBIE", words, []string{"B I E", "B E"}},
		"an I may open":                   {"O I I E", "OBIE", words, []string{"I I E"}},
		"an O closes":                     {"B I O O O I I", "OBIE", words, []string{"B I", "I I"}},
		"a B or an E alone cuts":          {"B I B I E I I", "OBIE", words, []string{"B I", "B I E", "I I"}},
		"a short gap is bridged":          {"B I O O I E", "OBIE", words, []string{"B I O O I E"}},
		"but not up to a B":               {"B I O B I", "OBI", words, []string{"B I", "B I"}},
		"nor with a threshold of zero":    {"B O I", "OBI", Rules{}, []string{"B", "I"}},
		"a short snippet is dropped":      {"B E O B I E", "OBIE", Rules{MinSnippetLength: 3}, []string{"B I E"}},
		"a word is never cut":             {"OBI BOO IEB IO", "OBIE", words, []string{"BOO IEB", "IO"}},
		"an S stands alone":               {"I S I", "OBIES", words, []string{"I", "S", "I"}},
		"a line goes by its majority":     {"O O I\nB I O I\nI E\nO I O", "OBIE", lines, []string{"B I O I\nI E"}},
		"a printed line is not cut":       {"B I E B I\nI E\nB E", "OBIE", lines, []string{"B I E B I\nI E", "B E"}},
		"a page with no line breaks is":   {"O O O B I E B I E O O O", "OBIE", lines, []string{"B I E", "B I E"}},
		"a short line outside is bridged": {"B I\nO O\nI E", "OBIE", lines, []string{"B I\nO O\nI E"}},
		"nothing":                         {"", "OBIE", lines, nil},
	} {
		findings, _ := Find(tagged(c.text, c.classes), c.rules)
		var got []string
		for _, f := range findings {
			got = append(got, c.text[f.Start:f.End])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOneDoubtfulLineDoesNotSplitAList(t *testing.T) {
	page := tagged("B I I\nI I I\nI I E", "OBIE")
	copy(page.Heads["boundary"].Probabilities[3*4:], slices.Repeat([]float32{0.6, 0, 0.4, 0}, 3))
	if findings, _ := Find(page, Rules{CutAtLines: true}); len(findings) != 1 || findings[0].End != len(page.Text) {
		t.Errorf("got %+v", findings)
	}
}

func TestTheLabelIsTheBestPathThroughTheOntology(t *testing.T) {
	page, each := tagged("B I I I E", "OBIE"), func(row ...float32) []float32 { return slices.Repeat(row, 5) }
	page.Heads["kind"] = certain("p o o p o", "op")
	// The likeliest theme and subtopic don't go with the likeliest topic.
	page.Heads["theme"] = tagging.Head{Classes: []string{"x", "y"}, Probabilities: each(0.6, 0.4)}
	page.Heads["topic"] = tagging.Head{Classes: []string{"a", "b"}, Probabilities: each(0.1, 0.9)}
	page.Heads["subtopic"] = tagging.Head{Classes: []string{"a-1", "b-1", "b-2"}, Probabilities: each(0.5, 0.1, 0.4)}
	rules := Rules{
		Labels: []tagging.Label{
			{Theme: "x", Topic: "a", Subtopic: "1"},
			{Theme: "y", Topic: "b", Subtopic: "1"},
			{Theme: "y", Topic: "b", Subtopic: "2"},
		},
	}
	findings, _ := Find(page, rules)
	want := schemas.Finding{
		End: 9, Confidence: 1, Kind: "o", KindConfidence: 1,
		Label: "y-b-2", Theme: "y", Topic: "b", Subtopic: "2", LabelConfidence: 0.6857, // 0.144 of 0.21
	}
	if len(findings) != 1 || !reflect.DeepEqual(findings[0], want) {
		t.Errorf("got %+v, want %+v", findings, want)
	}
	page.Words = func(int, int) []float64 { return []float64{0, 0, 0, 0, 0, 2, 0} }
	if findings, _ = Find(page, rules); findings[0].Label != "y-b-1" {
		t.Errorf("with the word model, got %+v", findings)
	}
}

func TestConfidenceIsTheCalibratedFigure(t *testing.T) {
	rules := Rules{
		CutAtLines:  true,
		Calibration: tagging.Calibration{Confidence: []float64{0, 0, 0, 0, 0, 1}},
	} // n / (n + 1) for n tokens
	if findings, _ := Find(tagged("B E\nB I E", "OBIE"), rules); len(findings) != 2 || findings[1].Confidence != 0.75 {
		t.Errorf("got %+v", findings)
	}
}

func TestADoubtfulSnippetIsDroppedOnlyIfItIsShort(t *testing.T) {
	rules := Rules{CutAtLines: true, Calibration: tagging.Calibration{Confidence: []float64{-1, 0, 0, 0, 0, 0}}}
	page := tagged("B I E\nB"+strings.Repeat(" I", strayTokens)+" E", "OBIE")
	if findings, _ := Find(page, rules); len(findings) != 1 || findings[0].Start != 6 {
		t.Errorf("got %+v", findings)
	}
}

func TestThePagesNumberIsNoPartOfItsLastSnippet(t *testing.T) {
	for text, end := range map[string]int{"B i\n- 7 -": 3, "B i\n1 7 0": 9} {
		page := tagged("B I\nI I E", "OBIE")
		page.Text = []rune(text)
		if findings, _ := Find(
			page,
			Rules{CutAtLines: true},
		); len(findings) != 1 || findings[0].End != end ||
			findings[0].Continues != (end == 3) {
			t.Errorf("%q: got %+v", text, findings)
		}
	}
}

func TestEdgesOfThePage(t *testing.T) {
	flags := func(page Page) (got []bool) {
		findings, _ := Find(page, Rules{})
		for _, f := range findings {
			got = append(got, f.Continued, f.Continues)
		}
		return got
	}
	page := tagged("I E O I E B I", "OBIE")
	if got := flags(page); !slices.Equal(got, []bool{true, false, false, false, false, true}) {
		t.Errorf("from the tags: %v", got)
	}
	page.Heads["continued"] = tagging.Head{
		Classes:       []string{"no", "yes"},
		Probabilities: certain("n n n y y n n", "ny").Probabilities,
	}
	if got := flags(page); !slices.Equal(got, []bool{false, false, true, false, false, true}) {
		t.Errorf("from a head: %v", got)
	}
	page = tagged("B E B E O", "OBIE")
	page.Text = []rune("B e B e O")
	if got := flags(page); !slices.Equal(got, []bool{false, false, false, true}) {
		t.Errorf("in mid-sentence: %v", got)
	}
}

func TestRolesJoinLinesAndStayOutOfSnippets(t *testing.T) {
	page := tagged("O O\nO\nB E\nO\nO\nO", "OBIE")
	page.Heads["role"] = certain("h h h h h h b f", "bhf")
	_, got := Find(page, Rules{CutAtLines: true})
	if want := []schemas.Role{
		{Start: 0, End: 5, Role: "h"},
		{Start: 10, End: 11, Role: "h"},
		{Start: 14, End: 15, Role: "f"},
	}; !slices.Equal(
		got,
		want,
	) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnyProbabilitiesGiveOrderedSnippetsOfWholeWords(t *testing.T) {
	found := 0
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		for range rng.IntN(60) {
			text.WriteString("O" + []string{"", " ", " ", "\n"}[rng.IntN(3+int(seed%2))])
		}
		page := tagged(text.String(), "OBIE")
		for row := range slices.Chunk(page.Heads["boundary"].Probabilities, 4) {
			most := rng.Float32()
			clear(row)
			row[rng.IntN(4)] += most
			row[rng.IntN(4)] += 1 - most
		}
		findings, _ := Find(
			page,
			Rules{CutAtLines: rng.IntN(2) == 0, IgnoreOThreshold: rng.IntN(4), MinSnippetLength: rng.IntN(4)},
		)
		end, space := 0, func(i int) bool { return i < 0 || i == len(page.Text) || unicode.IsSpace(page.Text[i]) }
		for _, f := range findings {
			if f.Start < end || f.End <= f.Start || !space(f.Start-1) || space(f.Start) || space(f.End-1) || !space(f.End) ||
				f.Confidence < 0 ||
				f.Confidence > 1 {
				t.Fatalf("seed %d: %+v in %q", seed, f, &text)
			}
			end, found = f.End, found+1
		}
	}
	if found < 500 {
		t.Errorf("only %d snippets were checked", found)
	}
}

func TestOneSureTokenDecidesAKindAgainstManyThatAreUnsure(t *testing.T) {
	classes := []string{"permission", "prohibition"}
	head := tagging.Head{Classes: classes, Probabilities: []float32{0.6, 0.4, 0.001, 0.999, 0.6, 0.4, 0.6, 0.4}}
	tokens := tagging.Tokens{Start: []int{0, 2, 4, 6}, End: []int{1, 3, 5, 7}}
	page := Page{Text: []rune("a b c d"), Tokens: tokens, Heads: map[string]tagging.Head{"kind": head}}
	// The mean log odds are 1.4226.
	for temperature, want := range map[float64]float64{0: 0.8057, 2: 0.6707} {
		var got schemas.Finding
		kind(&got, page, run{0, 4}, Rules{Calibration: tagging.Calibration{KindTemperature: temperature}})
		if got.Kind != "prohibition" || got.KindConfidence != want {
			t.Errorf("at %g, got %s at %g, want prohibition at %g", temperature, got.Kind, got.KindConfidence, want)
		}
	}
}
