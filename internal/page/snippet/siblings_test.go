package snippet

import (
	"slices"
	"strings"
	"testing"

	"regstream/internal/text/tagging"
)

func TestASecondLookPartsEntriesThatTheModelRanTogether(t *testing.T) {
	for _, spec := range []string{ // a bar marks each cut
		"• Keep records.\n|• Train staff.\n|•\nReport losses.",
		"(ii) A firm must keep records.\n|(iii) A firm must train staff.",
		"4.1 A firm must:\n(a) Keep records.\n(b) Train staff.\n|4.2 A firm may lend.",
		"A firm must do these things.\n• Keep records.\n• Train staff.",
		"(a) keep records;\n(b) train staff.",
		"2. A firm must keep records.\n7. Those are the books.",
		"30 days is the limit.\n31 March is the day.",
		"bank means a licensed bank\n|code has the same meaning as in section 4\n|record includes a file",
		"order means an order sent by\nelectronic means to a bank",
		"data means facts. The\nterm includes opinions.",
		"party—\n(a) means a director; and\n(b)\nin a firm, means a partner\n|rule—\n(a) means a rule",
	} {
		text := strings.ReplaceAll(spec, "|", "")
		tags := "B" + strings.Repeat("I", len([]rune(strings.Join(strings.Fields(text), "")))-2) + "E"
		page := Page{Text: []rune(text), Heads: map[string]tagging.Head{"boundary": certain(tags, "OBIE")}}
		for i, r := range page.Text {
			if r == ' ' || r == '\n' {
				continue
			}
			tokens := &page.Tokens
			tokens.Start, tokens.End = append(tokens.Start, i), append(tokens.End, i+1)
			tokens.OpensLine = append(tokens.OpensLine, i == 0 || page.Text[i-1] == '\n')
			tokens.OpensWord = append(tokens.OpensWord, i == 0 || page.Text[i-1] <= ' ')
			tokens.InLongLine = append(tokens.InLongLine, false)
		}
		page.Heads["kind"] = tagging.Head{
			Classes: []string{"definition"}, Probabilities: slices.Repeat([]float32{1}, len(tags)),
		}
		for _, parts := range []bool{true, false} {
			findings, _ := Find(page, Rules{CutAtLines: true, Calibration: tagging.Calibration{PartSiblings: parts}})
			var got []string
			for _, f := range findings {
				got = append(got, string(page.Text[f.Start:f.End]))
			}
			want := []string{text}
			if parts {
				want = strings.Split(spec, "\n|")
			}
			if !slices.Equal(got, want) {
				t.Errorf("Find(%q) with PartSiblings %v = %q, want %q", text, parts, got, want)
			}
		}
	}
}
