package console

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"regstream/internal/index"
)

const (
	slotLength = 5 * time.Second
	slots      = 60
	mostTimes  = 1000 // the latest pages, whose latencies count
	// The index is catching up if it has more records than this to read.
	usualLag = 10_000
)

// live is the answer to GET /api/live.
type live struct {
	Problem    string `json:"problem"`     // why the figures and the lists may be out of date
	CatchingUp bool   `json:"catching_up"` // so they are
	Lost       string `json:"lost"`        // says that Kafka has lost topics
	Unreadable struct {
		Count int64  `json:"count"`
		Last  string `json:"last"`
	} `json:"unreadable"`

	Groups  []group   `json:"groups"`
	Rates   []float64 `json:"pages_per_second"` // in each slot, up to the present one
	Latency []int64   `json:"latency_ms"`       // p50 and p99, if any page in those slots has a stamp

	Letters    int       `json:"dead_letters"`
	LastLetter time.Time `json:"last_letter,omitzero"`
	Held       int       `json:"held"`

	documentList
}

func (s *server) live(r *http.Request) (any, error) {
	ctx := r.Context()
	var l live
	var err error
	l.Problem, l.CatchingUp = s.trouble()
	groups, _ := s.tiers.state()
	l.Groups = append([]group{}, groups...)
	if l.documentList, err = s.list(r, s.index.Active); err != nil {
		return nil, err
	}
	if l.Unreadable.Count, l.Unreadable.Last, err = s.index.Unreadable(ctx); err != nil {
		return nil, err
	}
	if l.Rates, l.Latency, err = s.pace(ctx, time.Now()); err != nil {
		return nil, err
	}
	if _, l.Held, err = s.index.Held(ctx, index.Window{}); err != nil {
		return nil, err
	}
	letters, total, err := s.index.Letters(ctx, "", index.Window{Limit: 1})
	l.Letters = total
	if len(letters) > 0 {
		l.LastLetter = letters[0].Time
	}
	l.Lost = s.lost(l.Documents)
	return l, err
}

// trouble says why the index may not have all that Kafka has.
func (s *server) trouble() (problem string, isCatchingUp bool) {
	health := s.follower.Health()
	_, ofTiers := s.tiers.state()
	problem = cmp.Or(health.Problem, ofTiers)
	switch {
	case problem != "" && health.Reached.IsZero():
		problem = "The console has never reached Kafka, and keeps trying. " + problem
	case problem != "":
		problem = "The console can't keep up with Kafka, and keeps trying. " + problem
	}
	return problem, !health.CaughtUp || health.Lag > usualLag
}

// caveat says in a sentence why a list may be short, or is "".
func (s *server) caveat() string {
	problem, isCatchingUp := s.trouble()
	if problem == "" && isCatchingUp {
		return "The console is catching up with Kafka."
	}
	return problem
}

// lost tells of topics that have gone since the index read some documents from them.
func (s *server) lost(listed []row) string {
	health := s.follower.Health()
	hasRevisions := slices.ContainsFunc(listed, func(d row) bool { return d.Revision > 0 })
	const kept = "The documents from before are as the index last had them."
	switch {
	case hasRevisions && slices.Contains(health.Missing, s.client.Config.Topics.Documents):
		return fmt.Sprintf("Kafka no longer has the topics %s. %s", strings.Join(health.Missing, ", "), kept)
	case !health.Recreated.IsZero():
		return "Kafka's topics have been made anew. " + kept
	}
	return ""
}

func slotOf(t time.Time) int64 { return t.UnixMilli() / slotLength.Milliseconds() }

// pace follows the page results of the last few minutes, by their records' times.
func (s *server) pace(ctx context.Context, now time.Time) (rates []float64, latency []int64, err error) {
	first := slotOf(now) - slots + 1
	counts := make([]int, slots)
	var times []int64
	err = s.index.PageTimes(ctx, time.UnixMilli(first*slotLength.Milliseconds()), func(written, observed time.Time) {
		if slot := slotOf(written) - first; slot < slots {
			counts[slot]++
		}
		if !observed.IsZero() && len(times) < mostTimes {
			times = append(times, max(written.Sub(observed), 0).Milliseconds())
		}
	})
	for _, count := range counts {
		rates = append(rates, float64(count)/slotLength.Seconds())
	}
	slices.Sort(times)
	if len(times) > 0 {
		latency = []int64{times[len(times)/2], times[(99*len(times)+99)/100-1]}
	}
	return rates, latency, err
}
