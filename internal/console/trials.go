package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"image/png"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"regstream/config"
	"regstream/internal/extract"
	"regstream/internal/revision"
	"regstream/internal/risk"
	"regstream/internal/source"
	"regstream/internal/source/pdf"
	"regstream/pipeline"
	"regstream/schemas"
)

// One file is read at a time, and the last few are kept for their pictures and their CSV.
const (
	trialBytes = 32 * config.MiB
	trialPages = 1000
	trialsKept = 3
	pictureDPI = 130
)

// trials are the files that people have dropped in. Nothing of them leaves this process.
type trials struct {
	Console
	risks         []risk.Risk
	busy, drawing chan struct{}

	mutex sync.Mutex
	kept  []trial
}

type trial struct {
	view *view // without its pages
	pdf  []byte
}

func newTrials(c Console) *trials {
	c.Config = ForTrials(c.Config)
	c.Config.Files.MaxPages = min(c.Config.Files.MaxPages, trialPages)
	return &trials{Console: c, busy: make(chan struct{}, 1), drawing: make(chan struct{}, 1)}
}

func (t *trials) add(r *http.Request) (any, error) {
	limit := min(trialBytes, t.Config.Files.MaxBytes)
	file := source.File{Name: clip(cmp.Or(r.URL.Query().Get("name"), "file")), ContentType: r.Header.Get("Content-Type")}
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "%s is over the console's limit of %s: use `regstream extract`", file.Name, limit)
	if r.ContentLength > int64(limit) {
		return nil, tooLarge
	}
	select {
	case t.busy <- struct{}{}:
		defer func() { <-t.busy }()
	default:
		return nil, refuse(http.StatusTooManyRequests, "another file is being read: try again in a moment")
	}
	var err error
	if file.Data, err = io.ReadAll(io.LimitReader(r.Body, int64(limit)+1)); len(file.Data) > int(limit) {
		return nil, tooLarge
	} else if err != nil {
		return nil, refuse(http.StatusBadRequest, "%s: %w", file.Name, err)
	}
	v, err := t.read(r.Context(), file)
	if err != nil {
		return nil, refuse(http.StatusUnprocessableEntity, "%s: %w", file.Name, err)
	}
	kept := trial{view: &view{ID: v.ID, Trial: v.Trial, Provisions: v.Provisions}}
	if format, _ := file.Format(); format == source.PDF {
		v.Pictures, kept.pdf = true, file.Data
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.kept = append(slices.Delete(t.kept, 0, max(len(t.kept)+1-trialsKept, 0)), kept)
	return v, nil
}

// read does what the two tiers would.
func (t *trials) read(ctx context.Context, file source.File) (*view, error) {
	document, err := source.Parse(ctx, file, t.Config)
	if err != nil {
		return nil, err
	} else if document.Blank {
		return nil, errors.New("has no text")
	}
	pages, err := document.Pages(cmp.Or(source.Stem(file.Name), "file"), schemas.Metadata{})
	if err != nil {
		return nil, err
	}
	items := make(chan source.Item, len(pages))
	for _, page := range pages {
		items <- source.Item{Page: page}
	}
	close(items)
	warnings := document.Warnings
	job := extract.Job{Items: items, Refuse: func(_ string, err error) { warnings = append(warnings, err.Error()) }}
	results, err := job.OneVersion(ctx, pipeline.Pipeline{Config: t.Config, Model: t.Model, Log: t.Log})
	if err != nil {
		return nil, err
	}
	judge, err := revision.NewJudge(t.Config, t.Model)
	if err != nil {
		return nil, err
	}
	first, err := revision.Next(ctx, nil, results, judge)
	if err != nil {
		return nil, err
	}
	for _, result := range results {
		result.Blocks = nil
	}
	v := newView(pages[0].DocumentID, &first.Document)
	v.Pages, v.Provisions, v.Trial, v.Warnings = results, append(v.Provisions, first.Version.Provisions()...), rand.Text(), warnings
	v.name(t.risks)
	return v, nil
}

func (t *trials) find(r *http.Request) (trial, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, kept := range t.kept {
		if kept.view.Trial == r.PathValue("id") {
			return kept, nil
		}
	}
	return trial{}, refuse(http.StatusNotFound, "the console keeps only the last %d files: drop this one in again", trialsKept)
}

func (t *trials) view(r *http.Request) (*view, error) {
	kept, err := t.find(r)
	return kept.view, err
}

func (t *trials) picture(w http.ResponseWriter, r *http.Request) error {
	kept, err := t.find(r)
	if err != nil {
		return err
	}
	number, err := strconv.Atoi(r.PathValue("number"))
	if err != nil || number < 1 || number > trialPages || kept.pdf == nil {
		return refuse(http.StatusNotFound, "there is no such picture")
	}
	// A reader who scrolls on cancels the request. That ends its wait, but should not cost the worker its life.
	select {
	case t.drawing <- struct{}{}:
		defer func() { <-t.drawing }()
	case <-r.Context().Done():
		return r.Context().Err()
	}
	picture, err := pdf.Picture(context.WithoutCancel(r.Context()), kept.pdf, number, pictureDPI, t.Config.Files)
	if err != nil {
		return refusal{http.StatusUnprocessableEntity, err}
	}
	w.Header().Set("Content-Type", "image/png")
	w.Header().Set("Cache-Control", "private, max-age=600")
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
}
