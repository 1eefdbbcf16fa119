package pipeline_test

import (
	"reflect"
	"slices"
	"testing"

	"regstream/config"
	"regstream/schemas"
)

const annotatedPage = `Notice 7 of the Vale Authority 𝟙

3 Reporting of suspicious transactions

3.1 A bank must report every suspicious transaction under section 12 of the
Proceeds of Crime Act within three days. It must keep a copy of the report.

3.2 A bank shall not tell the customer that it has made a report.

Page 4 of 9`

func TestAnnotationsCountFromThePagesStart(t *testing.T) {
	result := process(t, open(t, nil), texts(annotatedPage)...)[0].Result
	s, text := result.Snippets[0], []rune(annotatedPage)
	spans := append(
		slices.Clone(s.Sentences[1:]),
		s.Actor.Span,
		s.TimeLimits[0].Span,
		s.References[0].Span,
		s.References[1].Span,
	)
	var got []string
	for _, span := range spans {
		got = append(got, string(text[span.Start:span.End]))
	}
	if want := []string{
		"It must keep a copy of the report.",
		"bank",
		"within three days",
		"section 12",
		"Proceeds of Crime Act",
	}; !slices.Equal(
		got,
		want,
	) {
		t.Errorf("got %q", got)
	}
	section := slices.IndexFunc(result.Headings, func(h schemas.Heading) bool {
		return h.Number == "3" && h.Title == "Reporting of suspicious transactions"
	})
	if last := result.Headings[len(result.Headings)-1]; section < 0 || last.Type != "page_number" || last.Number != "4" {
		t.Errorf("got %+v", result.Headings)
	}
}

func TestTheSettingChoosesTheAnnotatorsAndIsPartOfTheModel(t *testing.T) {
	result := func(chosen ...string) *schemas.PageResult {
		return process(t, open(t, func(cfg *config.Config) { cfg.Annotate = chosen }), texts(annotatedPage)...)[0].Result
	}
	none, actor := result("none"), result("actor")
	if !reflect.DeepEqual(none.Snippets[0].Annotations, schemas.Annotations{}) || none.Headings != nil {
		t.Errorf("none gave %+v", none)
	}
	if s := actor.Snippets[0]; s.Actor == nil || s.Sentences != nil || s.TimeLimits != nil || actor.Model == none.Model ||
		s.ID == none.Snippets[0].ID {
		t.Errorf("actor gave %+v", actor)
	}
}
