package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/document/version"
	"regstream/internal/httpserve"
	"regstream/internal/index"
	"regstream/internal/kafka/events"
	"regstream/schemas"
)

const (
	mostPlaces   = 100_000 // of a document's latest page results, in all its versions
	pagesBytes   = 64 * config.MiB
	pagesTimeout = 30 * time.Second
	// Up to so many records of other documents are read through, where the alternative is a new request.
	longestGap = 50
)

// pages answers with a revision's pages, as far as Kafka still has them. With no revision, they are the last to come.
func (s *server) pages(r *http.Request) (any, error) {
	ctx, cancel := context.WithTimeout(r.Context(), pagesTimeout)
	defer cancel()
	id := r.FormValue("id")
	places, err := s.index.PagePlaces(ctx, id, mostPlaces)
	if err != nil {
		return nil, err
	}
	places = slices.DeleteFunc(places, func(p index.PagePlace) bool { return p.Result.Withdrawn })
	if len(places) == 0 {
		return []any{}, nil
	}
	belongs, err := s.pagesWanted(r, &places[0].Result)
	if err != nil {
		return nil, err
	}
	places = slices.DeleteFunc(places, func(p index.PagePlace) bool { return !belongs(&p.Result) })
	results, err := s.fetch(ctx, id, places)
	if err != nil {
		return nil, fmt.Errorf("read the pages from Kafka: %w", err)
	}
	return append([]*schemas.PageResult{}, version.Merge(results)...), nil
}

// pagesWanted gives a test for the pages of the revision that is asked for, or else of the last page's version.
func (s *server) pagesWanted(r *http.Request, last *schemas.PageResult) (func(*schemas.PageResult) bool, error) {
	ctx, id := r.Context(), r.FormValue("id")
	number, err := wholeNumber(r, "revision", 0)
	if err != nil || number == 0 {
		wanted := version.Of(last)
		return func(p *schemas.PageResult) bool { return version.Of(p).Same(wanted) }, err
	}
	h, err := s.historyOf(ctx, id)
	if err != nil {
		return nil, err
	}
	kept, isKept := h.find(number)
	if !isKept {
		return nil, fmt.Errorf("revision %d is %w", number, index.ErrNotFound)
	}
	current, err := s.index.Document(ctx, id)
	if err != nil {
		return nil, err
	}
	// A page that came later under the same name may be of a later revision, or be held.
	isOvertaken := current.Held != nil || current.Revision != number
	return func(p *schemas.PageResult) bool {
		isLate := isOvertaken && p.SourceTime.After(kept.Document.AssembledAt)
		return version.Of(p).Same(version.OfRevision(kept.Document)) && !isLate
	}, nil
}

// fetch gives the results at some places, in the order of their offsets. It leaves out those that have gone.
func (s *server) fetch(ctx context.Context, id string, places []index.PagePlace) ([]*schemas.PageResult, error) {
	slices.SortFunc(places, func(a, b index.PagePlace) int {
		return cmp.Or(a.Partition-b.Partition, cmp.Compare(a.Offset, b.Offset))
	})
	topic := s.client.Config.Topics.PageResults
	partitions, err := s.client.Partitions(ctx, topic)
	if err != nil {
		return nil, err
	}
	var results []*schemas.PageResult
	size := 0
	for _, run := range runsOf(places) {
		partition := run[0].Partition
		if partition >= partitions {
			continue
		}
		start, end, err := s.client.Reader.Bounds(ctx, topic, partition)
		if err != nil {
			return nil, err
		}
		from, to := max(run[0].Offset, start), min(run[len(run)-1].Offset+1, end)
		err = s.client.Reader.Read(ctx, topic, partition, from, to, func(r consumer.Record) error {
			if !slices.ContainsFunc(run, func(p index.PagePlace) bool { return p.Offset == r.Offset }) {
				return nil
			}
			size += len(r.Value)
			if size > int(pagesBytes) {
				return httpserve.Refuse(http.StatusRequestEntityTooLarge, "they are over the limit of %s", pagesBytes)
			}
			result, err := events.As[*schemas.PageResult](ctx, s.client, r)
			if err == nil && result != nil && result.DocumentID == id {
				result.Blocks = nil
				results = append(results, result)
			}
			return err
		})
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// runsOf groups places, which are in order, that are near each other.
func runsOf(places []index.PagePlace) (runs [][]index.PagePlace) {
	for i, p := range places {
		if i == 0 || p.Partition != places[i-1].Partition || p.Offset-places[i-1].Offset > longestGap {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], p)
	}
	return runs
}
