package assemble

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"go.opentelemetry.io/otel/metric/noop"

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
	"regstream/schemas"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

// unneeded is the judge of pages whose provisions are whole. The tests of package revision have the real one.
type unneeded struct{}

func (unneeded) Label(context.Context, string, string) (schemas.Finding, error) {
	panic("a label was asked for")
}
func (unneeded) IsWord(string) bool { return false }

func (unneeded) Annotate(context.Context, string) (schemas.Annotations, error) {
	return schemas.Annotations{}, nil
}

// tier is the document tier on one partition, fed as the page tier would.
type tier struct {
	*kafkatest.Space
	t      *testing.T
	offset int64 // of the next page in the pages topic
	stop   func()
}

func newTier(t *testing.T, quiet time.Duration) *tier {
	t.Helper()
	r := &tier{Space: kafkatest.New(t), t: t}
	r.Config.Assemble.Quiet, r.Config.SessionTimeout = quiet, 2*time.Second
	r.CreateTopic(r.Config.Topics.PageResults, 1)
	r.start()
	return r
}

func (r *tier) start() {
	a, err := New(r.Config, unneeded{}, r.Log, noop.NewMeterProvider())
	fixture.Must(r.t, err)
	r.stop = kafkatest.Background(r.t, a.Run)
}

func (r *tier) restart() {
	r.AwaitAssembled()
	r.stop()
	r.Compact()
	r.start()
}

var duties = []string{"report each doubtful payment", "keep its ledgers for five years", "train all of its staff", "appoint an auditor"}

// version has a page and a provision for each modal verb. "" leaves the page empty.
func (r *tier) version(id, publication string, modals ...string) (pages []*schemas.PageResult) {
	for i, modal := range modals {
		page := &schemas.PageResult{Page: schemas.Page{DocumentID: id, PageNumber: i + 1, PageCount: len(modals), PublicationID: publication}, Model: "m"}
		if r.offset++; modal != "" {
			page.Text = fmt.Sprintf("%d A bank %s %s.", i+1, modal, duties[i])
			page.Snippets = []schemas.Finding{{End: len(page.Text), Confidence: 0.9}}
		}
		page.SourcePartition, page.SourceOffset = new(0), new(r.offset)
		pages = append(pages, page)
	}
	return pages
}

func (r *tier) send(pages ...*schemas.PageResult) {
	var records []*kgo.Record
	for _, page := range pages {
		value, err := schemas.Encoder{}.Encode(page)
		fixture.Must(r.t, err)
		records = append(records, &kgo.Record{Topic: r.Config.Topics.PageResults, Key: []byte(page.DocumentID), Value: value})
	}
	r.Produce(records...)
}

// history gives a document's revisions in order, each once, with its changes.
func (r *tier) history(id string) (all []string) {
	r.AwaitAssembled()
	documents := kafkatest.Events[*schemas.Document](r.Space, r.Config.Topics.Documents) // whose changes came before them
	var changes []*schemas.Change
	for _, c := range kafkatest.Events[*schemas.Change](r.Space, r.Config.Topics.Changes) {
		if c.DocumentID == id && !slices.ContainsFunc(changes, func(o *schemas.Change) bool { return o.ID == c.ID }) {
			changes = append(changes, c)
		}
	}
	for _, d := range documents {
		text := fmt.Sprint(d.Revision, " ", d.State)
		for _, c := range changes {
			if c.Revision == d.Revision && c.Revision > 1 {
				text += fmt.Sprintf(", %s %s", strings.TrimSpace(c.Type+" "+c.Reason), cmp.Or(c.After, c.Before).Citation)
			}
		}
		if d.DocumentID == id && !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	return all
}

// current gives what compaction would leave of the provisions: the modal verb of each, in order.
func (r *tier) current(id string) string {
	last, decoder := map[string][]byte{}, schemas.Decoder{}
	for _, record := range r.Records(r.Config.Topics.Provisions) {
		last[string(record.Key)] = record.Value
	}
	var texts []string
	for key, value := range last {
		if p := new(schemas.Provision); value != nil && strings.HasPrefix(key, id+"/") {
			fixture.Must(r.t, decoder.DecodeInto(r.t.Context(), value, p))
			texts = append(texts, p.Citation+strings.Fields(p.Text)[3])
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, " ")
}

// want waits until a document's last revisions and its provisions are as given.
func (r *tier) want(id, provisions string, revisions ...string) {
	r.t.Helper()
	var got []string
	number := func(revision string) string { return strings.Fields(revision)[0] }
	kafkatest.Eventually(r.t, revisions[len(revisions)-1], func() bool {
		got = r.history(id)
		return len(got) > 0 && number(got[len(got)-1]) >= number(revisions[len(revisions)-1])
	})
	if got = got[max(len(got)-len(revisions), 0):]; !slices.Equal(got, revisions) || r.current(id) != provisions {
		r.t.Fatalf("%s has the revisions %q and the provisions %q", id, got, r.current(id))
	}
}
