package bench

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"regstream/consumer"
	"regstream/internal/app/publish"
	"regstream/internal/retry"
	"regstream/schemas"
)

// One page in so many differs in the new version: five of 400.
const pagesForEachChange = 80

// NewVersion is the CPU time of both tiers for two versions of a document, from their publishing to their revisions.
type NewVersion struct {
	Pages   int     `json:"pages"`
	Changed int     `json:"changed_pages"`
	First   float64 `json:"first_cpu_ms"`
	Second  float64 `json:"second_cpu_ms"`
}

// startBothTiers waits for a document of its own, so that the cache has none of the pages.
func (m *measurement) startBothTiers(ctx context.Context) error {
	page := &schemas.Page{DocumentID: "start", PageNumber: 1, PageCount: 1, Text: "1. A firm must keep records."}
	publish.NewStamp().Apply(page)
	if err := m.load.client.Cluster.EnsureTopics(ctx, m.load.client.Config.Topics.Documents); err != nil {
		return err
	}
	_, err := m.revise(ctx, []*schemas.Page{page})
	return err
}

// newVersion publishes the first pages as one document, and then again with a sentence added to a few.
func (m *measurement) newVersion(ctx context.Context) (err error) {
	pages := m.setup.Pages[:min(len(m.setup.Pages), mostLongPages)]
	v := NewVersion{Pages: len(pages)}
	v.First, err = m.revise(ctx, versionOf(pages, 1))
	if err != nil {
		return err
	}
	second := versionOf(pages, 2)
	for i := min(pagesForEachChange, len(pages)) / 2; i < len(pages); i += pagesForEachChange {
		second[i].Text += fmt.Sprintf("\n\nA firm must review this section every %d months.", 2+v.Changed)
		v.Changed++
	}
	v.Second, err = m.revise(ctx, second)
	m.row.NewVersion = v
	m.row.PeakMB = m.service.peakMB()
	return err
}

// versionOf copies pages into one document.
func versionOf(pages []*schemas.Page, version int) []*schemas.Page {
	about := pages[0].Metadata
	about.Version = strconv.Itoa(version)
	copies := make([]*schemas.Page, len(pages))
	for i, page := range pages {
		copies[i] = &schemas.Page{
			DocumentID: "versions", PageNumber: i + 1, PageCount: len(pages), Metadata: about,
			Text: page.Text, Blocks: page.Blocks, Width: page.Width, Height: page.Height,
		}
	}
	publish.NewStamp().Apply(copies...)
	return copies
}

var errRevised = errors.New("the revision is written")

// revise publishes a version, and gives the service's CPU time until its Document event.
func (m *measurement) revise(ctx context.Context, pages []*schemas.Page) (float64, error) {
	before := m.service.cpu()
	if err := m.load.publisher.Pages(ctx, pages); err != nil {
		return 0, err
	}
	client := m.load.client
	documents := consumer.Scan{Topic: client.Config.Topics.Documents, Range: consumer.All}
	err := client.Scan(ctx, documents, func(r consumer.Record) error {
		var document schemas.Document
		switch err := client.DecodeInto(ctx, r.Value, &document); {
		case err != nil:
			return err
		case document.Held != nil:
			return fmt.Errorf("the version is held: %s", document.Held.Reason)
		case document.PublicationID == pages[0].PublicationID:
			return errRevised
		}
		return nil
	})
	if !errors.Is(err, errRevised) {
		return 0, err
	}
	retry.Sleep(ctx, min(m.setup.Duration, time.Second)) // for the snapshot, which is written after the event
	return m.cpuSince(before), nil
}
