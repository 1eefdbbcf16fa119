package assemble

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

var recordGolden = flag.Bool("record", false, "write the golden topics of the current format")

type goldenRecord struct {
	Topic   int // among the compacted ones
	Key     string
	Value   []byte
	Headers []kgo.RecordHeader
}

func goldenPath(format int) string {
	return fixture.Path("testdata", "golden", fmt.Sprintf("assemble-state.%d.jsonl", format))
}

// The golden topics have a document's first revision, and a page of its second that waits for the other.
func TestAStateTopicOfEachFormatOpensWhole(t *testing.T) {
	t.Parallel()
	compacted := func(s *kafkatest.Space) []string {
		topics := s.Config.Topics
		return []string{topics.State, topics.Provisions, topics.Documents, topics.Clauses}
	}
	if *recordGolden {
		r, data := newTier(t, 1e6*time.Hour), new(bytes.Buffer)
		r.send(append(r.version("a", "1", "may", "may"), r.version("a", "2", "must", "may")[0])...)
		r.want("a", "1may 2may", "1 current")
		r.stop()
		for i, topic := range compacted(r.Space) {
			for _, one := range r.Records(topic) {
				fixture.Must(t, json.NewEncoder(data).Encode(goldenRecord{i, string(one.Key), one.Value, one.Headers}))
			}
		}
		fixture.Must(t, os.WriteFile(goldenPath(stateFormat), data.Bytes(), 0o644))
	}

	for format := 1; format <= stateFormat; format++ {
		r := &tier{Space: kafkatest.New(t), t: t, offset: 2}
		r.Config.Assemble.Quiet = 1e6 * time.Hour
		r.CreateTopic(r.Config.Topics.PageResults, 1)
		for _, topic := range compacted(r.Space) {
			r.CreateTopic(topic, 1, "cleanup.policy", "compact")
		}
		for line := range bytes.Lines(fixture.Read(t, goldenPath(format))) {
			var one goldenRecord
			fixture.Must(t, json.Unmarshal(line, &one))
			topic := compacted(r.Space)[one.Topic]
			r.Produce(&kgo.Record{Topic: topic, Key: []byte(one.Key), Value: one.Value, Headers: one.Headers})
		}
		r.start()
		kafkatest.Eventually(t, "the stored document's clauses", func() bool { return r.latest("a").Clauses == 2 })
		clauses := kafkatest.Events[*schemas.Clause](r.Space, r.Config.Topics.Clauses)
		provisions := kafkatest.Events[*schemas.Provision](r.Space, r.Config.Topics.Provisions)
		isLinked := func(c *schemas.Clause, p *schemas.Provision) bool { return c.ProvisionID == p.ID && c.Revision == 1 }
		if !slices.EqualFunc(clauses, provisions, isLinked) {
			t.Errorf("format %d: got %d clauses, want one at revision 1 for each of 2 provisions", format, len(clauses))
		}
		r.send(r.version("a", "2", "must", "may")[1])
		r.want("a", "1must 2may", "1 current", "2 current, amended 1")
	}
}
