package evaluate_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"regstream/internal/labels/evaluate"
	"regstream/internal/testkit/fixture"
)

// Each word is four characters from the next. Document a has regions on words 0-3, 4-7 and 10-11.
var gold = page("a", "aml", `{"start":0,"end":15,"kind":"o","label":"x-t-1"},`+
	`{"start":16,"end":31,"kind":"p","label":"x-t-2"},`+
	`{"start":40,"end":47,"kind":"o","label":"x-u-1"}`) +
	page("b", "cyber", `{"start":0,"end":47,"kind":"o","label":"y-t-1"}`)

func page(id, theme, regions string) string {
	return fmt.Sprintf(`{"document_id":%q,"page_number":1,"publisher":"P","theme":%q,`+
		`"text":"w00 w01 w02 w03\nw04 w05 w06 w07\nw08 w09 w10 w11","regions":[%s]}`+"\n", id, theme, regions)
}

func snippet(id string, start, end int, kind, label string, confidence float64) string {
	return fmt.Sprintf(`{"document_id":%q,"page_number":1,"start":%d,"end":%d,`+
		`"kind":%q,"label":%q,"confidence":%g}`+"\n", id, start, end, kind, label, confidence)
}

var found = snippet("a", 16, 27, "o", "y-t-2", 0.75) +
	snippet("a", 0, 16, "o", "x-t-1", 0.95) +
	snippet("a", 32, 39, "p", "x-t-1", 0.25) +
	snippet("b", 0, 47, "o", "y-t-2", 0.95) +
	snippet("elsewhere", 0, 1, "o", "", 1)

func report(t *testing.T, gold, snippets, theme string) (evaluate.Report, error) {
	t.Helper()
	g, err := evaluate.Load(fixture.Write(t, "gold.jsonl", gold), nil, "", theme)
	if err == nil {
		err = g.ReadSnippets("-", strings.NewReader(snippets), 0)
	}
	if err != nil {
		return evaluate.Report{}, err
	}
	return g.Report(5), nil
}

func fields(t *testing.T, theme string) (got map[string]any) {
	t.Helper()
	r, err := report(t, gold, found, theme)
	fixture.Must(t, err)
	var out strings.Builder
	fixture.Must(t, r.WriteJSON(&out))
	fixture.Must(t, json.Unmarshal([]byte(out.String()), &got))
	return got
}

func TestFiguresEqualThoseWorkedOutOnPaper(t *testing.T) {
	got := fields(t, "aml")
	for name, want := range map[string]float64{
		"pages": 1, "regions": 3, "snippets": 3, "ignored": 2,
		"region_f1": 0.667, "exact_f1": 0.333, "text_precision": 0.778, "text_recall": 0.7, "token_f1": 0.737,
		"jaccard": 0.583,                   // (1 + 3/4) / 3
		"rouge_1": 0.619, "rouge_l": 0.619, // (1 + 6/7) / 3
		"rouge_2": 0.6, // (1 + 4/5) / 3
		"kind":    0.5, "theme": 0.5, "topic": 1, "subtopic": 1, "kind_f1": 0.421, "topic_f1": 0.737,
		"kappa": 0.31, // BIIIBIIIOOBI against BIIIBIIOBIOO: 7 of 12 agree, and (3·3 + 7·6 + 2·3) / 144 by chance
		"pk":    0.1,  // of ten probes two words apart, only the one from w05 to w07 disagrees
	} {
		if got[name] != want {
			t.Errorf("%s is %v, want %v", name, got[name], want)
		}
	}
	const want = "[map[document_id:a mistakes:[map[end:39 kind:p start:32 text:w08 w09 type:spurious] " +
		"map[end:47 kind:o start:40 text:w10 w11 type:missed]] page_number:1 regions:3]]"
	if got := fmt.Sprint(got["errors"]); got != want {
		t.Errorf("the errors are %s, want %s", got, want)
	}
}

func TestGroupsIntervalsAndThresholds(t *testing.T) {
	got := fields(t, "")
	for path, want := range map[string]string{
		"region_f1":                  "0.75",
		"intervals.region_f1":        "[0.667 1]",
		"by_theme.cyber.region_f1":   "1",
		"by_publisher.P.documents":   "2",
		"by_kind.o.region_precision": "0.667",
		"calibration_error":          "0.15",
	} {
		var value any = got
		for name := range strings.SplitSeq(path, ".") {
			value = value.(map[string]any)[name]
		}
		if fmt.Sprint(value) != want {
			t.Errorf("%s is %v, want %s", path, value, want)
		}
	}
	const want = "map[mean_confidence:0.95 min_confidence:0.8 region_precision:1 region_recall:0.5 snippets:2]"
	if row := fmt.Sprint(got["by_confidence"].([]any)[3]); row != want {
		t.Errorf("by_confidence[3] is %s, want %s", row, want)
	}
}

func TestBadInputIsAnErrorWithItsLine(t *testing.T) {
	const otherText = `{"document_id":"a","page_number":1,"start":0,"end":3,"text":"w01"}`
	for want, files := range map[string][2]string{
		"gold.jsonl:3: a page 1 is there twice":     {gold + gold, ""},
		"gold.jsonl:1: regions is missing":          {`{"document_id":"a","page_number":1,"text":""}`, ""},
		"gold.jsonl:1: regions[0] spans 9 to 99":    {page("a", "", `{"start":9,"end":99}`), ""},
		"`regstream align` finds them":              {page("a", "", `{"text":"w00"}`), ""},
		"gold.jsonl has no pages":                   {"", ""},
		"-:6: snippets overlap on a page 1":         {gold, found + found},
		"-:1: the span 40-99 is outside the text":   {gold, snippet("a", 40, 99, "", "", 0)},
		"-:1: a snippet needs document_id":          {gold, `{"start":1}`},
		"-:1: start can't be a JSON string":         {gold, `{"start":"1"}`},
		"-:1: the snippet's text is not the page's": {gold, otherText},
	} {
		if _, err := report(t, files[0], files[1], ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
