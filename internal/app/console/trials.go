package console

import (
	"cmp"
	"context"
	"image/png"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"regstream/config"
	"regstream/internal/httpserve"
	"regstream/internal/page/risk"
	"regstream/internal/source"
	"regstream/internal/source/pdf"
)

// One file is read at a time, and the last few are kept for their pictures and their CSV.
const (
	trialBytes = 32 * config.MiB
	trialPages = 1000
	trialWait  = 3 * time.Minute // for another reader's file
	trialsKept = 10
	bytesKept  = 3 * trialBytes
	pictureDPI = 130
)

// trials are the files that people have dropped in. Nothing of them leaves this process.
type trials struct {
	Console
	risks         []risk.Risk
	busy, drawing chan struct{}

	mutex    sync.Mutex
	kept     []trial
	progress progress // of the file that is being read
}

type trial struct {
	view *view // with only its provisions
	pdf  []byte
	size int // of its file and its text
}

// progress is the answer to GET /api/trials/progress.
type progress struct {
	Stage string `json:"stage"`
	Done  int    `json:"done"`
	Pages int    `json:"pages"`

	ticket string // which the page chose for the file
}

func newTrials(c Console) *trials {
	c.Config = ForTrials(c.Config)
	c.Config.Files.MaxPages = min(c.Config.Files.MaxPages, trialPages)
	return &trials{Console: c, busy: make(chan struct{}, 1), drawing: make(chan struct{}, 1)}
}

func (t *trials) add(r *http.Request) (any, error) {
	limit := min(trialBytes, t.Config.Files.MaxBytes)
	file := source.File{
		Name:        clip(cmp.Or(r.URL.Query().Get("name"), "file")),
		ContentType: r.Header.Get("Content-Type"),
	}
	tooLarge := httpserve.Refuse(http.StatusRequestEntityTooLarge,
		"%s is over the console's limit of %s: use `regstream extract`", file.Name, limit)
	if r.ContentLength > int64(limit) {
		return nil, tooLarge
	}
	select {
	case t.busy <- struct{}{}:
		defer func() { <-t.busy }()
	case <-r.Context().Done():
		return nil, r.Context().Err()
	case <-time.After(trialWait):
		return nil, httpserve.Refuse(http.StatusTooManyRequests, "another file is being read: try again in a moment")
	}
	report := func(p progress) {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.progress = p
		t.progress.ticket = r.URL.Query().Get("ticket")
	}
	report(progress{Stage: "receiving"})
	var err error
	file.Data, err = io.ReadAll(io.LimitReader(r.Body, int64(limit)+1))
	if len(file.Data) > int(limit) {
		return nil, tooLarge
	}
	if err != nil {
		return nil, httpserve.Refuse(http.StatusBadRequest, "%s: %w", file.Name, err)
	}
	v, err := t.read(r.Context(), file, report)
	if err != nil {
		return nil, httpserve.Refuse(http.StatusUnprocessableEntity, "%s: %w", file.Name, err)
	}
	t.keep(v, file)
	return v, nil
}

func (t *trials) progressOf(r *http.Request) (any, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.progress.ticket != r.FormValue("ticket") {
		return progress{Stage: "waiting"}, nil
	}
	return t.progress, nil
}

// keep drops the oldest files to make room.
func (t *trials) keep(v *view, file source.File) {
	kept := trial{view: &view{ID: v.ID, Trial: v.Trial, Provisions: v.Provisions, Risks: v.Risks}}
	if v.Pictures {
		kept.pdf = file.Data
	}
	kept.size = len(kept.pdf)
	for _, p := range v.Provisions {
		kept.size += len(p.Text)
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.kept = append(t.kept, kept)
	size := 0
	for _, own := range t.kept {
		size += own.size
	}
	for len(t.kept) > trialsKept || (size > int(bytesKept) && len(t.kept) > 1) {
		size -= t.kept[0].size
		t.kept = slices.Delete(t.kept, 0, 1)
	}
}

func (t *trials) find(r *http.Request) (trial, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, kept := range t.kept {
		if kept.view.Trial == r.PathValue("id") {
			return kept, nil
		}
	}
	return trial{}, httpserve.Refuse(http.StatusNotFound,
		"the console keeps only the last few files: drop this one in again")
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
		return httpserve.Refuse(http.StatusNotFound, "there is no such picture")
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
		return httpserve.Refuse(http.StatusUnprocessableEntity, "%w", err)
	}
	w.Header().Set("Content-Type", "image/png")
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
}
