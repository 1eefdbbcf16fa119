package pipeline

import (
	"go.opentelemetry.io/otel/attribute"

	"regstream/internal/page/cache"
)

// recall gives a page the result of an earlier one with the same content. The models' stages then pass it by.
func (r *run) recall(j *job) {
	if !j.live() {
		return
	}
	j.content = cache.Content(j.Page)
	j.entry = r.cache.Entry(j.content)
	j.Result = j.entry.Get(j.Context)
	j.cached = j.Result != nil
	if !j.cached {
		j.text = []rune(j.Page.Text)
	}
}

// stamp keeps a new result for the next page with the same content, and then makes the result this page's own.
func (r *run) stamp(j *job) {
	if !j.sound() {
		j.Result = nil
		return
	}
	if !j.cached {
		j.entry.Put(*j.Result)
	}
	if err := r.finder.Stamp(j.Result, j.Page); err != nil {
		j.Result = nil
		j.note(err)
		return
	}
	j.noteSource()
	j.span.SetAttributes(
		attribute.Int("regstream.snippets", len(j.Result.Snippets)),
		attribute.String("regstream.model", j.Result.Model),
		attribute.Bool("regstream.cached", j.cached),
	)
}

// noteSource says in the result which record it came from.
func (j *job) noteSource() {
	if j.Topic == "" {
		return
	}
	j.Result.SourcePartition = new(j.Partition)
	j.Result.SourceOffset = new(j.Offset)
	if j.Time.UnixMilli() > 0 { // a record need not have a timestamp
		j.Result.SourceTime = j.Time.UTC()
	}
}
