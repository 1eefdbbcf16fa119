package assemble

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
)

var record = flag.Bool("record", false, "write the golden topics of the current format")

type stored struct {
	Topic   int // among the compacted ones
	Key     string
	Value   []byte
	Headers []kgo.RecordHeader
}

// The golden topics have a document's first revision, and a page of its second that waits for the other.
func TestAStateTopicOfFormat1OpensWhole(t *testing.T) {
	compacted := func(s *kafkatest.Space) []string {
		return []string{s.Config.Topics.State, s.Config.Topics.Provisions, s.Config.Topics.Documents}
	}
	if *record {
		r, data := newTier(t, 1e6*time.Hour), new(bytes.Buffer)
		r.send(append(r.version("a", "1", "may", "may"), r.version("a", "2", "must", "may")[0])...)
		r.want("a", "1may 2may", "1 current")
		r.stop()
		for i, topic := range compacted(r.Space) {
			for _, one := range r.Records(topic) {
				fixture.Must(t, json.NewEncoder(data).Encode(stored{i, string(one.Key), one.Value, one.Headers}))
			}
		}
		fixture.Must(t, os.WriteFile(fixture.Path("testdata", "golden", fmt.Sprintf("assemble-state.%d.jsonl", stateFormat)), data.Bytes(), 0o644))
	}

	r := &tier{Space: kafkatest.New(t), t: t, offset: 2}
	r.Config.Assemble.Quiet = 1e6 * time.Hour
	r.CreateTopic(r.Config.Topics.PageResults, 1)
	for _, topic := range compacted(r.Space) {
		r.CreateTopic(topic, 1, "cleanup.policy", "compact")
	}
	for line := range bytes.Lines(fixture.Read(t, fixture.Path("testdata", "golden", "assemble-state.1.jsonl"))) {
		var one stored
		fixture.Must(t, json.Unmarshal(line, &one))
		r.Produce(&kgo.Record{Topic: compacted(r.Space)[one.Topic], Key: []byte(one.Key), Value: one.Value, Headers: one.Headers})
	}
	r.start()
	r.send(r.version("a", "2", "must", "may")[1])
	r.want("a", "1must 2may", "1 current", "2 current, amended 1")
}
