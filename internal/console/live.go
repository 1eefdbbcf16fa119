package console

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"

	"regstream/internal/cluster"
	"regstream/internal/retry"
)

const (
	listed     = 200 // documents in an answer
	slotLength = 5 * time.Second
	slots      = 60
	mostTimes  = 1000 // the latest pages, whose latencies count
	lagEvery   = 2 * time.Second
)

// live is the answer to GET /api/live.
type live struct {
	Problem    string     `json:"problem"`
	Unreadable unreadable `json:"unreadable"`
	Documents  []entry    `json:"documents"`
	Matching   int        `json:"matching"`
	Dropped    bool       `json:"dropped"`
	Letters    []letter   `json:"dead_letters"`
	Groups     []groupLag `json:"groups"`
	Rates      []float64  `json:"pages_per_second"` // in each slot, up to the present one
	Latency    []int64    `json:"latency_ms"`       // p50 and p99, if any page in those slots has a stamp
}

// live lists one document if id is given.
func (x *index) live(search, id string, now time.Time) live {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	l := live{Problem: x.problem, Unreadable: x.unreadable, Dropped: x.dropped, Documents: []entry{}, Letters: append([]letter{}, x.letters...), Groups: append([]groupLag{}, x.groups...)}
	l.Rates, l.Latency = x.pace.at(now)
	search = strings.ToLower(strings.TrimSpace(search))
	for _, e := range x.newestFirst() {
		if (id != "" && e.ID != id) || (search != "" && !strings.Contains(strings.ToLower(e.ID+"\n"+e.Title+"\n"+e.Publisher), search)) {
			continue
		}
		if l.Matching++; l.Matching <= listed {
			row := *e
			if e.Revision == 0 || x.waiting(e, now) {
				row.State = "arriving"
			}
			l.Documents = append(l.Documents, row)
		}
	}
	return l
}

// pace follows the page results of the last few minutes, by their records' times.
type pace struct {
	counts [slots]struct{ slot, pages int64 }
	times  []timing
}

type timing struct {
	at   time.Time
	took time.Duration
}

func slotOf(t time.Time) int64 { return max(t.UnixMilli()/slotLength.Milliseconds(), slots) }

func (p *pace) add(emitted, published time.Time) {
	slot := slotOf(emitted)
	count := &p.counts[slot%slots]
	if slot < count.slot {
		return
	} else if slot > count.slot {
		count.slot, count.pages = slot, 0
	}
	if count.pages++; !published.IsZero() {
		p.times = append(p.times[max(len(p.times)+1-mostTimes, 0):], timing{emitted, max(emitted.Sub(published), 0)})
	}
}

func (p *pace) at(now time.Time) (rates []float64, latency []int64) {
	first := slotOf(now) - slots + 1
	for slot := first; slot < first+slots; slot++ {
		if rates = append(rates, 0); p.counts[slot%slots].slot == slot {
			rates[slot-first] = float64(p.counts[slot%slots].pages) / slotLength.Seconds()
		}
	}
	var times []int64
	for _, t := range p.times {
		if slotOf(t.at) >= first {
			times = append(times, t.took.Milliseconds())
		}
	}
	if slices.Sort(times); len(times) > 0 {
		latency = []int64{times[len(times)/2], times[(99*len(times)+99)/100-1]}
	}
	return rates, latency
}

// groupLag is how many records of its topic a tier has yet to commit.
type groupLag struct {
	Group string `json:"group"`
	Lag   int64  `json:"lag"`

	committed map[int]int64
}

// watchLag also finds out whether Kafka is there.
func (t *topics) watchLag(ctx context.Context, c *cluster.Cluster) {
	for ; ctx.Err() == nil; retry.Sleep(ctx, lagEvery) {
		pages, err := lag(ctx, c, t.config.Group, t.config.Topics.Pages)
		groups, problem := []groupLag{pages, {}}, ""
		if err == nil {
			groups[1], err = lag(ctx, c, t.config.Group+"-assemble", t.config.Topics.PageResults)
		}
		if err != nil {
			groups, problem = nil, clip(fmt.Sprintf("%s: %v", strings.Join(t.config.Brokers, ", "), err))
			c.Close() // to try another broker
		}
		t.index.mutex.Lock()
		t.index.groups, t.index.problem = groups, problem
		t.index.mutex.Unlock()
	}
}

func lag(ctx context.Context, c *cluster.Cluster, group, topic string) (groupLag, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	total := groupLag{Group: group, committed: map[int]int64{}}
	count, err := c.Partitions(ctx, topic)
	if errors.Is(err, kafka.UnknownTopicOrPartition) {
		return total, nil
	} else if err != nil {
		return total, err
	}
	partitions := make([]int, count)
	for i := range partitions {
		partitions[i] = i
	}
	commits, err := c.Client.OffsetFetch(ctx, &kafka.OffsetFetchRequest{GroupID: group, Topics: map[string][]int{topic: partitions}})
	if err == nil {
		err = commits.Error
	}
	if err != nil && !errors.Is(err, kafka.GroupIdNotFound) {
		return total, fmt.Errorf("the offsets of the group %s: %w", group, err)
	}
	if commits != nil {
		for _, p := range commits.Topics[topic] {
			total.committed[p.Partition] = p.CommittedOffset
		}
	}
	for _, partition := range partitions {
		bounds, err := c.Bounds(ctx, topic, partition)
		if err != nil {
			return total, err
		}
		total.Lag += max(bounds.End-max(total.committed[partition], bounds.Start), 0)
	}
	return total, nil
}
