package annotate_test

import (
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/trace/noop"

	"regstream/config"
	texts "regstream/internal/app/annotate"
	"regstream/internal/page/annotate"
	"regstream/internal/testkit/fixture"
)

func TestRecordsKeepTheirOrderAndFieldsAndABadOneIsNamed(t *testing.T) {
	cfg := config.Default()
	cfg.Annotate = []string{"actor"}
	annotator, err := annotate.New(cfg, annotate.Models{}, noop.Tracer{})
	fixture.Must(t, err)
	var out strings.Builder
	var refused []string
	refuse := func(place string, err error) { refused = append(refused, place+": "+err.Error()) }
	const in = `{"owner": "<x>", "text": "A bank must pay.", "id": 12345678901234567890}
{"id": 2}
[]
{"id": "b", "text": ""}`

	job := texts.Job{Annotator: annotator, Out: &out, Refuse: refuse}
	fixture.Must(t, job.Read(t.Context(), "in", strings.NewReader(in)))

	const want = `{"id":12345678901234567890,"text":"A bank must pay.","owner":"<x>",` +
		`"actor":{"start":2,"end":6,"text":"bank","type":"firm","covers":[]}}
{"id":"b","text":"","actor":null}
`
	if out.String() != want {
		t.Errorf("got %s, want %s", &out, want)
	}
	if !slices.Equal(refused, []string{"in:2: text is missing", "in:3: the record can't be a JSON array"}) {
		t.Errorf("refused %q", refused)
	}
}
