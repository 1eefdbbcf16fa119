package assemble

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"regstream/consumer"
)

// ledger is what a partition of the state topic holds, without the text. Only its records change it.
type ledger struct {
	next      int64 // the offset after the last record applied
	epoch     int64 // the offset of the last claim
	seen      map[string]int64
	documents map[string]*account
	busy      map[string]bool // the documents that have pages or a plan
}

func newLedger() *ledger {
	return &ledger{documents: map[string]*account{}, busy: map[string]bool{}}
}

// account is a document's records.
type account struct {
	heads []entry[head]
	texts []entry[struct{}]
	plans []entry[plan]
	pages []entry[pageNote] // in the order of their stamps
	heard time.Time         // when its last page was applied
}

type entry[T any] struct {
	stamp
	offset int64
	value  T
}

// set adds, replaces or, for a tombstone, removes an entry.
func set[T any](entries *[]entry[T], s stamp, r consumer.Record, data []byte) error {
	i, found := slices.BinarySearchFunc(*entries, s, func(e entry[T], s stamp) int { return e.compare(s) })
	if found {
		*entries = slices.Delete(*entries, i, i+1)
	}
	if r.Value == nil {
		if len(*entries) == 0 {
			*entries = nil
		}
		return nil
	}
	*entries = slices.Insert(*entries, i, entry[T]{stamp: s, offset: r.Offset})
	return json.Unmarshal(data, &(*entries)[i].value)
}

func (l *ledger) apply(r consumer.Record) error {
	a, err := parseAddress(r.Key)
	if err == nil {
		err = l.applyTo(a, r)
	}
	if l.next = r.Offset + 1; err != nil {
		return fmt.Errorf("%s partition %d offset %d: %w", r.Topic, r.Partition, r.Offset, err)
	}
	return nil
}

func (l *ledger) applyTo(a address, r consumer.Record) (err error) {
	switch a.kind {
	case kindOwner:
		var o ownership
		if l.epoch, err = r.Offset, json.Unmarshal(r.Value, &o); err == nil && o.Format > stateFormat {
			err = fmt.Errorf("the state has format %d, and this release reads up to %d", o.Format, stateFormat)
		}
		return err
	case kindSeen:
		return json.Unmarshal(r.Value, &l.seen)
	}
	d := l.documents[a.document]
	if d == nil {
		d = new(account)
		l.documents[a.document] = d
	}
	switch a.kind {
	case kindPage:
		if err = set(&d.pages, a.stamp, r, header(r, kindPage)); r.Value != nil {
			d.heard = time.Now()
		}
	case kindPlan:
		err = set(&d.plans, a.stamp, r, r.Value)
	case kindText:
		err = set(&d.texts, a.stamp, r, []byte("{}"))
	case kindHead:
		err = set(&d.heads, a.stamp, r, r.Value)
	default:
		err = fmt.Errorf("a record of the unknown kind %.20q", a.kind)
	}
	if delete(l.busy, a.document); len(d.pages)+len(d.plans) > 0 || len(d.heads) > 1 || len(d.texts) != len(d.head().Text) {
		l.busy[a.document] = true
	} else if len(d.heads) == 0 {
		delete(l.documents, a.document)
	}
	return err
}

// head is the latest, or the zero one for a new document.
func (d *account) head() head {
	if d == nil || len(d.heads) == 0 {
		return head{}
	}
	return d.latest().value
}

func (d *account) latest() entry[head] {
	return slices.MaxFunc(d.heads, func(a, b entry[head]) int { return cmp.Or(cmp.Compare(a.value.Step, b.value.Step), a.compare(b.stamp)) })
}

// due gives the plan for the next step, or nil. Of two, the earlier owner's was never begun, or the later would have
// carried it out.
func (d *account) due() *entry[plan] {
	for _, p := range slices.Backward(d.plans) {
		if p.value.Step == d.head().Step+1 && len(d.offsets(p.value.Pages)) == len(p.value.Pages) {
			return &p
		}
	}
	return nil
}

// offsets gives those of the pages that are still there.
func (d *account) offsets(pages []stamp) (offsets []int64) {
	for _, s := range pages {
		if i, found := slices.BinarySearchFunc(d.pages, s, func(e entry[pageNote], s stamp) int { return e.compare(s) }); found {
			offsets = append(offsets, d.pages[i].offset)
		}
	}
	return offsets
}

// garbage lists what the head has made needless. Pages come before their plan, which is what says that they are used.
func (d *account) garbage(document string) (dead []address) {
	h, used := d.head(), map[stamp]bool{}
	var plans []address
	for _, p := range d.plans {
		if p.value.Step <= h.Step || len(d.offsets(p.value.Pages)) < len(p.value.Pages) {
			plans = append(plans, address{kindPlan, p.stamp, document})
		}
		for _, s := range p.value.Pages {
			used[s] = used[s] || (p.value.Step == h.Step && p.stamp == h.Plan)
		}
	}
	for _, p := range d.pages {
		if used[p.stamp] {
			dead = append(dead, address{kindPage, p.stamp, document})
		}
	}
	for _, e := range d.heads {
		if e.stamp != d.latest().stamp {
			dead = append(dead, address{kindHead, e.stamp, document})
		}
	}
	for _, e := range d.texts {
		if !slices.Contains(h.Text, e.stamp) {
			dead = append(dead, address{kindText, e.stamp, document})
		}
	}
	return append(dead, plans...)
}
