// Package order keeps a document's versions in the order that they were sent, when partitions are added to the pages
// topic.
//
// Adding partitions moves most keys, so a new version may stand at the front of one partition while the version before
// it waits deep in another. A [Gate] holds the new one back until the group has committed the old one. To know what
// waits, it reads ahead in the other partitions, which it does only while the topic may have grown lately.
package order

import (
	"context"
	"fmt"
	"sync"
	"time"

	"regstream/consumer"
	"regstream/internal/document/version"
	"regstream/internal/kafka/cluster"
	"regstream/internal/kafka/events"
	"regstream/internal/retry"
	"regstream/schemas"
)

const (
	pollInterval = 100 * time.Millisecond
	// A wait is logged once it has lasted this long, so that the partition's lag has a reason.
	logAfter = 10 * time.Second
	// near is how many records may stand before an earlier page of the same version. The order of a version's pages
	// does not matter, as long as they come soon after each other.
	near = 100
)

// Gate is safe for use by the readers of all partitions at once.
type Gate struct {
	client *events.Client
	tier   events.Tier

	mutex   sync.Mutex
	backlog backlog

	progress sync.Map // by partition: when the group last got on while it waited
}

// New makes a gate for the page tier's group.
func New(client *events.Client) *Gate {
	tier := client.PageTier()
	return &Gate{client: client, tier: tier, backlog: backlog{client: client, tier: tier}}
}

// Await returns once no page that must come before the record is waiting in another partition, or when ctx ends.
func (g *Gate) Await(ctx context.Context, r consumer.Record) error {
	if len(r.Key) == 0 || r.Time.IsZero() {
		return nil
	}
	var needed events.Offsets
	err := retry.Do(ctx, g.client.Log, "look for earlier pages in "+g.tier.Topic, func() (err error) {
		ctx, cancel := context.WithTimeout(ctx, 2*cluster.RequestTimeout)
		defer cancel()
		needed, err = g.neededCommits(ctx, r)
		return err
	})
	if err != nil {
		return err
	}
	for partition, offset := range needed {
		if err := g.awaitCommit(ctx, r.Partition, partition, offset); err != nil {
			return err
		}
	}
	return nil
}

// neededCommits says how far the other partitions must be committed before the record has its turn.
func (g *Gate) neededCommits(ctx context.Context, r consumer.Record) (events.Offsets, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	earlier, err := g.backlog.sentBefore(ctx, r)
	if err != nil || len(earlier) == 0 {
		return nil, err
	}
	own, err := g.describe(ctx, schemas.Framed(r.Value, r.Headers))
	if err != nil || own.Number == 0 {
		return nil, err
	}
	needed := events.Offsets{}
	for _, other := range earlier {
		if other.page == nil {
			if other.page, err = g.describeAt(ctx, other.partition, other.offset); err != nil {
				return nil, err
			}
		}
		offset := other.offset + 1
		if other.page.Version.Same(own.Version) && other.page.Number != own.Number {
			offset -= near
		}
		needed[other.partition] = max(needed[other.partition], offset)
	}
	return needed, nil
}

// describe gives the zero Page for a value that is no page.
func (g *Gate) describe(ctx context.Context, value []byte) (*version.Page, error) {
	var result schemas.PageResult
	err := g.client.DecodeInto(ctx, value, &result.Page)
	if events.IsBadRecord(err) {
		return new(version.Page), nil
	}
	if err != nil {
		return nil, err
	}
	return new(version.Describe(&result)), nil
}

func (g *Gate) describeAt(ctx context.Context, partition int, offset int64) (*version.Page, error) {
	var value []byte
	err := g.client.Reader.Read(ctx, g.tier.Topic, partition, offset, offset+1, func(r consumer.Record) error {
		value = schemas.Framed(r.Value, r.Headers)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return g.describe(ctx, value)
}

// awaitCommit holds one partition up until another is committed as far as an offset.
func (g *Gate) awaitCommit(ctx context.Context, waiting, partition int, offset int64) error {
	what := fmt.Sprintf("read the commit of %s partition %d", g.tier.Topic, partition)
	notice := time.AfterFunc(logAfter, func() {
		g.client.Log.Info("a page waits for an earlier one of its document, in another partition",
			"topic", g.tier.Topic, "partition", waiting, "other_partition", partition, "until_offset", offset)
	})
	defer notice.Stop()
	var last, total int64
	for {
		var waits bool
		err := retry.Do(ctx, g.client.Log, what, func() (err error) {
			g.mutex.Lock()
			defer g.mutex.Unlock()
			waits, err = g.backlog.waitsBefore(ctx, partition, offset)
			total = g.backlog.totalCommitted()
			return err
		})
		if err != nil || !waits {
			return err
		}
		if total > last {
			last = total
			g.progress.Store(waiting, time.Now())
		}
		retry.Sleep(ctx, pollInterval)
	}
}

// Status corrects a group's. A partition that waits for another is not stalled while any gets on, since that other may
// wait for a third. One that is really stalled is reported by its own member.
func (g *Gate) Status(status consumer.Status) consumer.Status {
	for i, p := range status.Partitions {
		if at, ok := g.progress.Load(p.Partition); ok && at.(time.Time).After(p.Progress) {
			status.Partitions[i].Progress = at.(time.Time)
		}
	}
	return status
}
