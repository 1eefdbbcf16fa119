package systemtest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sr"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// workload is the chaos test's input.
type workload struct {
	records   []*kgo.Record
	pages     map[pageKey]*kgo.Record // the good records
	poison    map[*kgo.Record]string  // the reason that each must be given
	jsonLines string                  // the good pages, for a clean run
}

type pageKey struct {
	document, publication string
	number                int
}

func keyOf(page *schemas.Page) pageKey {
	return pageKey{page.DocumentID, page.PublicationID, page.PageNumber}
}

// newWorkload makes short pages of documents, in all three encodings, with about one poison record to fifty.
func newWorkload(t *testing.T, rng *rand.Rand, pages int, registry *kafkatest.Registry) workload {
	t.Helper()
	var provisions []string
	for _, labelled := range fixture.Pages(t) {
		for _, region := range labelled.Regions {
			provisions = append(provisions, string([]rune(labelled.Page.Text)[region.Start:region.End]))
		}
	}
	const schemaIDs, firstID = 100, 1000
	schema := new(schemas.Page).Schema()
	for id := firstID; id < firstID+schemaIDs; id++ {
		text := strings.Replace(schema.Text(), `"doc": "`, fmt.Sprintf(`"doc": "Edition %d. `, id), 1)
		registry.SeedSchema(fmt.Sprint("publisher-", id), 1, id, sr.Schema{Schema: text})
	}

	w := workload{pages: map[pageKey]*kgo.Record{}, poison: map[*kgo.Record]string{}}
	add := func(key string, value []byte) *kgo.Record {
		record := &kgo.Record{Key: []byte(key), Value: value}
		w.records = append(w.records, record)
		return record
	}
	var lines strings.Builder
	for i := range pages {
		// Eight documents at a time, interleaved, of up to ten pages each. Each comes in several versions.
		round, document := i/80, i%8
		page := &schemas.Page{
			DocumentID:    fmt.Sprintf("notice-%d-%d", round%max(pages/320, 1), document),
			PublicationID: fmt.Sprint(round),
			PageNumber:    i%80/8 + 1,
			PageCount:     (min(80, pages-80*round) - document + 7) / 8,
		}
		if document < 4 { // these change so often that two of their versions can be in flight together
			page.DocumentID = fmt.Sprint("bulletin-", document)
		}
		page.Replace = true // the versions' texts are unrelated
		for range rng.IntN(3) {
			page.Text += provisions[rng.IntN(len(provisions))] + "\n\n"
		}
		value, err := json.Marshal(page)
		fixture.Must(t, err)
		lines.WriteString(string(value) + "\n")
		switch rng.IntN(3) {
		case 1:
			value, err = schemas.Encoder{}.Encode(page)
		case 2:
			ids := map[*schemas.Schema]int{schema: firstID + i*schemaIDs/pages}
			value, err = schemas.Encoder{RegistryIDs: ids}.Encode(page)
		}
		fixture.Must(t, err)
		w.pages[keyOf(page)] = add(page.DocumentID, value)
		if rng.IntN(50) == 0 {
			value, reason := poison(t, rng, value)
			w.poison[add(page.DocumentID, value)] = reason
		}
	}
	w.jsonLines = lines.String()
	return w
}

// split cuts the records into so many bursts.
func (w workload) split(count int) (bursts [][]*kgo.Record) {
	total := len(w.records)
	for i := range count {
		bursts = append(bursts, w.records[i*total/count:(i+1)*total/count])
	}
	return bursts
}

// placeByKey gives records the partitions that a publisher would, among so many.
func placeByKey(records []*kgo.Record, partitions int) []*kgo.Record {
	partitioner := kgo.StickyKeyPartitioner(nil).ForTopic("")
	for _, record := range records {
		record.Partition = int32(partitioner.Partition(record, partitions))
	}
	return records
}

func poison(t *testing.T, rng *rand.Rand, good []byte) (value []byte, reason string) {
	t.Helper()
	switch rng.IntN(6) {
	case 0:
		return good[:len(good)-2], schemas.ReasonUndecodable
	case 1:
		return []byte(`{"document_id":"x","page_number":1}`), schemas.ReasonInvalidPage
	case 2:
		return pageRecord(t, "x", 1, strings.Repeat("x", 257<<10)).Value, schemas.ReasonPageTooLarge
	case 3:
		return []byte("\x00\x00\x0f\x00\x00"), schemas.ReasonUnknownSchema
	case 4:
		return []byte("\xc3\x01nonesuch"), schemas.ReasonUnknownSchema
	}
	empty, err := schemas.Encoder{}.Encode(&schemas.Page{DocumentID: "x", PageNumber: 1})
	fixture.Must(t, err)
	return append(empty[:len(empty)-1], 0x80, 0xa8, 0xd6, 0xb9, 0x07), schemas.ReasonUndecodable // a billion blocks
}
