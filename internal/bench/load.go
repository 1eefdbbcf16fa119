package bench

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/cluster"
	"regstream/internal/publish"
	"regstream/internal/retry"
	"regstream/producer"
	"regstream/schemas"
)

// load publishes pages, and notes when their results come back. Each page goes as a document of its own, so that the
// partitions share the work evenly.
type load struct {
	pages     []*schemas.Page
	publisher *publish.Publisher
	next      int
	waiting   sync.Map // by document id: a channel for the time of its result
	stop      func()
}

func newLoad(ctx context.Context, cfg config.Config, pages []*schemas.Page, fail context.CancelCauseFunc) (*load, error) {
	quiet := slog.New(slog.DiscardHandler)
	kafka, err := cluster.Connect(ctx, cfg, quiet)
	if err != nil {
		return nil, err
	}
	defer kafka.Close()
	if err := kafka.EnsureTopics(ctx, cfg.Topics.Snippets, cfg.Topics.PageResults, cfg.Topics.DeadLetters); err != nil {
		return nil, err
	}
	// Shuffled, a part of the pages is like the whole.
	l := &load{}
	for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(len(pages)) {
		l.pages = append(l.pages, pages[i])
	}
	if l.publisher, err = publish.Open(ctx, cfg, quiet); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var scans sync.WaitGroup
	l.stop = func() {
		cancel()
		scans.Wait()
	}
	for topic, visit := range map[string]func(consumer.Record) error{cfg.Topics.PageResults: l.arrived, cfg.Topics.DeadLetters: refused} {
		scans.Go(func() {
			if err := (consumer.Scan{Config: cfg, Log: quiet, Topic: topic, Range: consumer.All}).Run(ctx, visit); ctx.Err() == nil {
				fail(err)
			}
		})
	}
	return l, nil
}

func (l *load) arrived(r consumer.Record) error {
	if result, ok := l.waiting.LoadAndDelete(string(r.Key)); ok {
		result.(chan time.Time) <- time.Now()
	}
	return nil
}

func refused(r consumer.Record) error {
	var letter schemas.DeadLetter
	err := new(schemas.Decoder).DecodeInto(context.Background(), r.Value, &letter)
	return errors.Join(fmt.Errorf("the service refused a page: %s", letter.Message), err)
}

func (l *load) close() {
	l.stop()
	l.publisher.Close()
}

// flight is a page that has been published.
type flight struct {
	sent   time.Time
	result chan time.Time
}

// send publishes the next n pages, as if at a time.
func (l *load) send(ctx context.Context, n int, at time.Time) ([]flight, error) {
	pages, flights := make([]*schemas.Page, n), make([]flight, n)
	for i := range pages {
		pages[i], flights[i] = new(*l.pages[l.next%len(l.pages)]), flight{at, make(chan time.Time, 1)}
		pages[i].DocumentID, l.next = strconv.Itoa(l.next), l.next+1
		l.waiting.Store(pages[i].DocumentID, flights[i].result)
	}
	return flights, l.publisher.Pages(ctx, pages)
}

func await(ctx context.Context, flights []flight) (times []time.Duration, err error) {
	for _, f := range flights {
		select {
		case at := <-f.result:
			times = append(times, at.Sub(f.sent))
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return times, nil
}

func (l *load) burst(ctx context.Context, n int) ([]time.Duration, error) {
	flights, err := l.send(ctx, n, time.Now())
	if err != nil {
		return nil, err
	}
	return await(ctx, flights)
}

// oneByOne publishes each page when the last has come back.
func (l *load) oneByOne(ctx context.Context, duration time.Duration) (times []time.Duration, err error) {
	for end := time.Now().Add(duration); err == nil && (times == nil || time.Now().Before(end)); {
		var one []time.Duration
		one, err = l.burst(ctx, 1)
		times = append(times, one...)
	}
	return times, err
}

// paced publishes at a steady rate. A page that is sent late counts from when it was due.
func (l *load) paced(ctx context.Context, perSecond float64, duration time.Duration) ([]time.Duration, error) {
	var flights []flight
	for start, i := time.Now(), 0; i <= int(perSecond*duration.Seconds()); i++ {
		due := start.Add(time.Duration(float64(i) / perSecond * float64(time.Second)))
		retry.Sleep(ctx, time.Until(due))
		sent, err := l.send(ctx, 1, due)
		if flights = append(flights, sent...); err != nil {
			return nil, err
		}
	}
	return await(ctx, flights)
}

// besideLong publishes a document of n pages and then a page on another partition. It gives that page's time, and the
// document's.
func (l *load) besideLong(ctx context.Context, n, partitions int) ([]time.Duration, error) {
	partitionOf := func(id int) int { return producer.PartitionOf([]byte(strconv.Itoa(id)), partitions) }
	pages, last := make([]*schemas.Page, n), l.next
	for i := range pages {
		pages[i] = new(*l.pages[i%len(l.pages)])
		pages[i].DocumentID, pages[i].PageNumber = strconv.Itoa(last), i+1
	}
	start := time.Now()
	if err := l.publisher.Pages(ctx, pages); err != nil {
		return nil, err
	}
	// send numbers its documents, so they are chosen by skipping. One more page behind the document shows its end.
	var flights []flight
	for _, behind := range []bool{false, true} {
		for l.next == last || (partitionOf(l.next) == partitionOf(last)) != behind {
			l.next++
		}
		sent, err := l.send(ctx, 1, time.Now())
		if flights = append(flights, sent...); err != nil {
			return nil, err
		}
	}
	flights[1].sent = start
	return await(ctx, flights)
}
