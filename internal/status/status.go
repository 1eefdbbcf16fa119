// Package status is `regstream status`: what Kafka holds of one document.
package status

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/segmentio/kafka-go"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/assemble"
	"regstream/internal/catalog"
	"regstream/internal/cluster"
	"regstream/internal/redline"
	"regstream/producer"
	"regstream/schemas"
)

// Status is a document's latest revision, the versions that are on their way, and what went wrong.
type Status struct {
	DocumentID string `json:"document_id"`
	// State is the revision's, or "assembling" or "failed" if there is none.
	State       string             `json:"state"`
	Document    *schemas.Document  `json:"document"`
	Waiting     []assemble.Waiting `json:"waiting"`
	DeadLetters []Letter           `json:"dead_letters"`
}

// Letter is a dead letter without its record.
type Letter struct {
	Time       time.Time `json:"time"`
	PageNumber int       `json:"page_number"`
	Reason     string    `json:"reason"`
	Message    string    `json:"message"`
}

// ErrUnknown is Read's error for a document of which the topics have nothing.
var ErrUnknown = errors.New("no such document: check the id, and that `regstream run` has read its pages")

type search struct {
	id      string
	cluster *cluster.Cluster
	reader  *consumer.Reader
	decoder *schemas.Decoder
}

// Read looks through the document's partition of each topic. If brief, it reads only the revision.
func Read(ctx context.Context, cfg config.Config, log *slog.Logger, id string, brief bool) (*Status, error) {
	c, err := cluster.Connect(ctx, cfg, log)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	writers, err := catalog.New(cfg, log)
	if err != nil {
		return nil, err
	}
	reader, err := consumer.NewReader(cfg, log)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	find := search{id, c, reader, &schemas.Decoder{Lookup: writers.Lookup}}
	s := &Status{DocumentID: id, State: "failed", Waiting: []assemble.Waiting{}, DeadLetters: []Letter{}}
	if !brief { // first, so that a version which closes meanwhile is found as a revision
		waiting, err := assemble.WaitingFor(ctx, func(ctx context.Context, visit func(consumer.Record) error) error {
			return find.records(ctx, cfg.Topics.State, visit)
		}, id)
		if s.Waiting = append(s.Waiting, waiting...); err != nil {
			return nil, err
		} else if err := find.events(ctx, cfg.Topics.DeadLetters, s.add); err != nil {
			return nil, err
		}
	}
	switch err := find.events(ctx, cfg.Topics.Documents, s.add); {
	case err != nil:
		return nil, err
	case s.Document != nil:
		s.State = s.Document.State
	case len(s.Waiting) > 0:
		s.State = "assembling"
	case len(s.DeadLetters) == 0:
		return nil, fmt.Errorf("%s: %w", id, ErrUnknown)
	}
	return s, nil
}

func (s *Status) add(event schemas.Event, at time.Time) {
	switch e := event.(type) {
	case *schemas.Document:
		if s.Document == nil || e.Revision >= s.Document.Revision {
			s.Document = e
		}
	case *schemas.DeadLetter:
		if !slices.ContainsFunc(s.DeadLetters, func(l Letter) bool { return l.Message == e.Message }) {
			s.DeadLetters = append(s.DeadLetters, Letter{at, e.PageNumber, e.Reason, e.Message})
		}
	}
}

func (s search) records(ctx context.Context, topic string, visit func(consumer.Record) error) error {
	partitions, err := s.cluster.Partitions(ctx, topic)
	if errors.Is(err, kafka.UnknownTopicOrPartition) {
		return nil
	} else if err != nil {
		return err
	}
	partition := producer.PartitionOf([]byte(s.id), partitions)
	start, end, err := s.reader.Bounds(ctx, topic, partition)
	if err != nil {
		return err
	}
	return s.reader.Read(ctx, topic, partition, start, end, visit)
}

func (s search) events(ctx context.Context, topic string, use func(schemas.Event, time.Time)) error {
	return s.records(ctx, topic, func(r consumer.Record) error {
		if string(r.Key) != s.id || r.Value == nil {
			return nil
		}
		event, err := s.decoder.Decode(ctx, r.Value)
		if err != nil {
			return fmt.Errorf("%s partition %d offset %d: %w", topic, r.Partition, r.Offset, err)
		}
		use(event, r.Time)
		return nil
	})
}

// WriteJSON writes one object.
func (s *Status) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(s)
}

// WriteTable writes for people.
func (s *Status) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name string, format string, args ...any) {
		if text := strings.Join(redline.Words(fmt.Sprintf(format, args...)), " "); text != "" {
			_, _ = fmt.Fprintf(table, "%s\t%s\n", name, text) // Flush has the error
		}
	}
	when := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return t.UTC().Format(time.RFC3339)
	}
	row("document", "%s", s.DocumentID)
	row("state", "%s", s.State)
	if d := s.Document; d != nil {
		row("title", "%s", d.Title)
		row("version", "%s", d.Version)
		row("revision", "%d, with %d provisions", d.Revision, d.Provisions)
		row("changes", "%d added, %d amended, %d renumbered, %d removed", d.Added, d.Amended, d.Renumbered, d.Removed)
		if row("missing pages", "%.300s", strings.Trim(fmt.Sprint(d.MissingPages), "[]")); d.State == schemas.StateIncomplete && d.PageCount == 0 {
			row("page count", "not given")
		}
		row("published", "%s", when(d.PublishedAt))
		row("observed", "%s", when(d.ObservedAt))
		row("assembled", "%s", when(d.AssembledAt))
		row("trace", "%s", d.TraceID)
	}
	for _, v := range s.Waiting {
		of := "its"
		if v.PageCount > 0 {
			of = fmt.Sprint(v.PageCount)
		}
		row("waiting", "%s has %d of %s pages, the last at %s %s", v.Name, v.Pages, of, when(v.LastPage), v.TraceID)
	}
	for _, l := range s.DeadLetters {
		row("dead letter", "%s %s: %s", when(l.Time), l.Reason, l.Message)
	}
	return table.Flush()
}
