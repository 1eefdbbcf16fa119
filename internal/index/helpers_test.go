package index

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/kafka/events"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/laws"
	"regstream/internal/testkit/postgrestest"
	"regstream/schemas"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

// contract is what an index must do on either database. Each file of tests adds to it.
var contract = map[string]func(*testing.T, *world){}

func TestContractOnSQLite(t *testing.T) {
	t.Parallel()
	runContract(t, func(t *testing.T) string {
		t.Helper()
		return filepath.Join(t.TempDir(), "a new folder?", "index.db")
	})
}

func TestContractOnPostgreSQL(t *testing.T) {
	t.Parallel()
	kafkatest.SkipOnApache(t)
	runContract(t, postgrestest.Start(t).NewSchema)
}

func runContract(t *testing.T, newDatabase func(*testing.T) string) {
	t.Helper()
	for name, test := range contract {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := &world{t: t, newDatabase: newDatabase}
			w.useNewIndex()
			test(t, w)
		})
	}
}

// world is an index, and the topics that it follows.
type world struct {
	*Index
	t           *testing.T
	database    string
	newDatabase func(*testing.T) string
	space       *kafkatest.Space
}

func (w *world) useNewIndex() {
	w.t.Helper()
	w.database = w.newDatabase(w.t)
	w.Index = w.open()
}

func (w *world) open() *Index {
	w.t.Helper()
	x, err := Open(w.t.Context(), w.database)
	fixture.Must(w.t, err)
	w.t.Cleanup(func() { _ = x.Close() })
	return x
}

// kafka makes the topics when they are first needed.
func (w *world) kafka() *kafkatest.Space {
	if w.space == nil {
		w.space = kafkatest.New(w.t)
		laws.CreateTopics(w.space)
	}
	return w.space
}

func (w *world) records(all ...[]schemas.Event) []*kgo.Record {
	w.t.Helper()
	return laws.Records(w.t, w.kafka().Config.Topics, all...)
}

func (w *world) follower(x *Index) *Follower {
	w.t.Helper()
	client, err := events.New(w.kafka().Config, w.kafka().Log)
	fixture.Must(w.t, err)
	w.t.Cleanup(client.Close)
	f := NewFollower(x, client)
	f.Idle = time.Nanosecond
	return f
}

// send writes events to the topics, and has a new follower read all that is there.
func (w *world) send(all ...[]schemas.Event) {
	w.t.Helper()
	w.kafka().Produce(w.records(all...)...)
	fixture.Must(w.t, w.follower(w.Index).Run(w.t.Context()))
}

// query reads parameters that are not escaped.
func (w *world) query(parameters string) Query {
	w.t.Helper()
	q, err := parse(parameters)
	fixture.Must(w.t, err)
	return q
}

func parse(parameters string) (Query, error) {
	values := url.Values{}
	for pair := range strings.SplitSeq(parameters, "&") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			values.Add(name, value)
		}
	}
	return ParseQuery(values, today)
}

func (w *world) search(parameters string) Results {
	w.t.Helper()
	results, err := w.Search(w.t.Context(), w.query(parameters))
	fixture.Must(w.t, err)
	return results
}

func places(hits []Hit) []string {
	var all []string
	for _, hit := range hits {
		all = append(all, hit.DocumentID+"#"+hit.Citation)
	}
	return all
}

// finds takes the places that a search must give, in any order.
func (w *world) finds(parameters string, want ...string) {
	w.t.Helper()
	got := places(w.search(parameters).Hits)
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		w.t.Errorf("a search for %q gave %q, want %q", parameters, got, want)
	}
}

// says takes the texts that a search must give, in order.
func (w *world) says(parameters string, want ...string) {
	w.t.Helper()
	var got []string
	for _, hit := range w.search(parameters).Hits {
		got = append(got, hit.Text)
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("a search for %q gave %q, want %q", parameters, got, want)
	}
}

// changed takes the changes that a query must give, in order, as "amended act#1 in 2".
func (w *world) changed(parameters string, want ...string) {
	w.t.Helper()
	results, err := w.Changes(w.t.Context(), w.query(parameters))
	fixture.Must(w.t, err)
	if got := describeChanges(results.Changes); !slices.Equal(got, want) {
		w.t.Errorf("the changes for %q are %q, want %q", parameters, got, want)
	}
}

func describeChanges(changes []*schemas.Change) (all []string) {
	for _, c := range changes {
		all = append(all, fmt.Sprintf("%s %s#%s in %d", c.Type, c.DocumentID, sidesOf(c)[0].Citation, c.Revision))
	}
	return all
}

var (
	rule  = laws.Rule
	today = laws.Day("2026-06-30")
)

// only keeps the events of one type.
func only[E schemas.Event](all ...[]schemas.Event) []schemas.Event {
	return slices.DeleteFunc(slices.Concat(all...), func(event schemas.Event) bool {
		_, ok := event.(E)
		return !ok
	})
}
