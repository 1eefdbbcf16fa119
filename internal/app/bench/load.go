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
	"regstream/internal/app/publish"
	"regstream/internal/kafka/events"
	"regstream/internal/retry"
	"regstream/producer"
	"regstream/schemas"
)

// load publishes pages, and notes when their results come back. Each page goes as a document of its own, so that the
// partitions share the work evenly.
type load struct {
	pages     []*schemas.Page
	client    *events.Client
	publisher *publish.Publisher
	next      int
	waiting   sync.Map // by document id: a channel for the time of its result
	stop      func()
}

func newLoad(
	ctx context.Context, cfg config.Config, pages []*schemas.Page, fail context.CancelCauseFunc,
) (*load, error) {
	client, err := events.Connect(ctx, cfg, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	l := &load{client: client}
	if err := l.prepareTopics(ctx); err != nil {
		client.Close()
		return nil, err
	}
	// Shuffled, a part of the pages is like the whole.
	for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(len(pages)) {
		l.pages = append(l.pages, pages[i])
	}
	ctx, cancel := context.WithCancel(ctx)
	var scans sync.WaitGroup
	l.stop = func() {
		cancel()
		scans.Wait()
	}
	follow := func(topic string, visit events.Visit) {
		err := client.Scan(ctx, consumer.Scan{Topic: topic, Range: consumer.All}, visit)
		if ctx.Err() == nil {
			fail(err)
		}
	}
	scans.Go(func() { follow(cfg.Topics.PageResults, l.arrived) })
	scans.Go(func() { follow(cfg.Topics.DeadLetters, refused) })
	return l, nil
}

func (l *load) prepareTopics(ctx context.Context) error {
	names := l.client.Config.Topics
	err := l.client.Cluster.EnsureTopics(ctx, names.Snippets, names.PageResults, names.DeadLetters)
	if err != nil {
		return err
	}
	l.publisher, err = publish.New(ctx, l.client)
	return err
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
	l.client.Close()
}

// flight is a page that has been published.
type flight struct {
	sent   time.Time
	result chan time.Time
}

// send publishes the next n pages, as if at a time.
func (l *load) send(ctx context.Context, n int, at time.Time) ([]flight, error) {
	pages := make([]*schemas.Page, n)
	flights := make([]flight, n)
	for i := range pages {
		pages[i] = new(*l.pages[l.next%len(l.pages)])
		pages[i].DocumentID = strconv.Itoa(l.next)
		l.next++
		flights[i] = flight{sent: at, result: make(chan time.Time, 1)}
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
	end := time.Now().Add(duration)
	for len(times) == 0 || time.Now().Before(end) {
		one, err := l.burst(ctx, 1)
		if err != nil {
			return nil, err
		}
		times = append(times, one...)
	}
	return times, nil
}

// paced publishes at a steady rate. A page that is sent late counts from when it was due.
func (l *load) paced(ctx context.Context, perSecond float64, duration time.Duration) ([]time.Duration, error) {
	var flights []flight
	start := time.Now()
	for i := 0; i <= int(perSecond*duration.Seconds()); i++ {
		due := start.Add(time.Duration(float64(i) / perSecond * float64(time.Second)))
		retry.Sleep(ctx, time.Until(due))
		sent, err := l.send(ctx, 1, due)
		if err != nil {
			return nil, err
		}
		flights = append(flights, sent...)
	}
	return await(ctx, flights)
}

// besideLong publishes a document of n pages and then a page on another partition. It gives that page's time, and the
// document's.
func (l *load) besideLong(ctx context.Context, n, partitions int) ([]time.Duration, error) {
	partitionOf := func(id int) int { return producer.PartitionOf([]byte(strconv.Itoa(id)), partitions) }
	pages := make([]*schemas.Page, n)
	last := l.next
	for i := range pages {
		pages[i] = new(*l.pages[i%len(l.pages)])
		pages[i].DocumentID = strconv.Itoa(last)
		pages[i].PageNumber = i + 1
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
		if err != nil {
			return nil, err
		}
		flights = append(flights, sent...)
	}
	flights[1].sent = start
	return await(ctx, flights)
}
