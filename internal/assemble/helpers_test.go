package assemble

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"go.opentelemetry.io/otel/metric/noop"

	"regstream/internal/kafka/events"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

// judge stands for the models, which only a provision that is cut by a page break needs. It fails as the text
// tells it to.
type judge struct{ broken bool }

func (j judge) Label(ctx context.Context, text, _ string) (schemas.Finding, error) {
	switch {
	case strings.Contains(text, "panic"):
		panic("as asked")
	case strings.Contains(text, "hang"):
		<-ctx.Done()
		return schemas.Finding{}, ctx.Err()
	case j.broken || strings.Contains(text, "fail"):
		return schemas.Finding{}, errors.New("out of memory")
	}
	return schemas.Finding{}, nil
}

func (judge) IsWord(string) bool { return false }

func (judge) HasLabel(_, _, _ string) bool { return false }

func (judge) Party(string) *schemas.Actor { return nil }

func (judge) Annotate(context.Context, string, schemas.Metadata) (schemas.Annotations, error) {
	return schemas.Annotations{}, nil
}

// tier is the document tier on one partition, fed as the page tier would.
type tier struct {
	*kafkatest.Space
	t      *testing.T
	offset int64     // of the last page in the pages topic
	source int       // its partition there
	sent   time.Time // its timestamp
	stop   func()

	assembler *Assembler // the one that was started last
}

func newTier(t *testing.T, quiet time.Duration) *tier {
	t.Helper()
	r := newStoppedTier(t, quiet)
	r.start()
	return r
}

func newStoppedTier(t *testing.T, quiet time.Duration) *tier {
	t.Helper()
	r := &tier{Space: kafkatest.New(t), t: t}
	r.Config.Assemble.Quiet, r.Config.SessionTimeout = quiet, 2*time.Second
	r.CreateTopic(r.Config.Topics.PageResults, 1)
	return r
}

func newClient(t *testing.T, s *kafkatest.Space) *events.Client {
	t.Helper()
	client, err := events.New(s.Config, s.Log)
	fixture.Must(t, err)
	t.Cleanup(client.Close)
	return client
}

func (r *tier) start() {
	a, err := New(newClient(r.t, r.Space), judge{}, noop.NewMeterProvider())
	fixture.Must(r.t, err)
	r.assembler = a
	r.stop = kafkatest.Background(r.t, a.Run)
}

func (r *tier) restart() {
	r.AwaitAssembled()
	r.stop()
	r.Compact()
	r.start()
}

var duties = []string{
	"report each doubtful payment", "keep its ledgers for five years", "train all of its staff", "appoint an auditor",
}

// version has a page and a provision for each modal verb. "" leaves the page empty, and "-" gives it only its number.
func (r *tier) version(id, publication string, modals ...string) (pages []*schemas.PageResult) {
	for i, modal := range modals {
		page := &schemas.PageResult{Model: "m"}
		page.Page = schemas.Page{DocumentID: id, PageNumber: i + 1, PageCount: len(modals), PublicationID: publication}
		r.offset++
		if modal == "-" {
			page.Text = fmt.Sprint("Page ", i+1)
		} else if modal != "" {
			page.Text = fmt.Sprintf("%d. A bank %s %s.", i+1, modal, duties[i])
			page.Snippets = []schemas.Finding{{End: len(page.Text), Confidence: 0.9}}
		}
		r.sent = r.sent.Add(time.Millisecond)
		if time.Now().After(r.sent) {
			r.sent = time.Now().Truncate(time.Millisecond)
		}
		page.SourcePartition, page.SourceOffset, page.SourceTime = new(r.source), new(r.offset), r.sent
		pages = append(pages, page)
	}
	return pages
}

func (r *tier) send(pages ...*schemas.PageResult) {
	var records []*kgo.Record
	for _, page := range pages {
		value, err := schemas.Encoder{}.Encode(page)
		fixture.Must(r.t, err)
		key := []byte(page.DocumentID)
		records = append(records, &kgo.Record{Topic: r.Config.Topics.PageResults, Key: key, Value: value})
	}
	r.Produce(records...)
}

func (r *tier) documentEvents() []*schemas.Document {
	return kafkatest.Events[*schemas.Document](r.Space, r.Config.Topics.Documents)
}

// history gives a document's revisions in order, each once, with its changes.
func (r *tier) history(id string) (all []string) {
	r.AwaitAssembled()
	// These are read first, since their changes were written before them.
	documents := r.documentEvents()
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
				citation := cmp.Or(c.After, c.Before).Citation
				text += fmt.Sprintf(", %s %s", strings.TrimSpace(c.Type+" "+c.Reason), citation)
			}
		}
		if d.Held != nil {
			text = fmt.Sprint(d.Revision, " held ", strings.TrimSpace(d.Held.PublicationID+" "+d.Held.Reason))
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
		last := revisions[len(revisions)-1]
		if strings.Contains(last, "held") {
			return slices.Contains(got, last)
		}
		return len(got) > 0 && number(got[len(got)-1]) >= number(last)
	})
	if got = got[max(len(got)-len(revisions), 0):]; !slices.Equal(got, revisions) || r.current(id) != provisions {
		r.t.Fatalf("%s has the revisions %q and the provisions %q, want %q and %q",
			id, got, r.current(id), revisions, provisions)
	}
}

// latest gives a document's last event.
func (r *tier) latest(id string) (latest *schemas.Document) {
	r.AwaitAssembled()
	for _, d := range r.documentEvents() {
		if d.DocumentID == id {
			latest = d
		}
	}
	return latest
}

// letters gives each dead letter's document and reason, sorted.
func (r *tier) letters() (all []string) {
	r.AwaitAssembled()
	for _, letter := range kafkatest.Events[*schemas.DeadLetter](r.Space, r.Config.Topics.DeadLetters) {
		all = append(all, letter.DocumentID+" "+letter.Reason)
	}
	slices.Sort(all)
	return all
}
