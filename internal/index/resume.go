package index

import (
	"context"
	"maps"
	"time"
)

// resume finds where to go on in each of a topic's partitions. That is its start if the topic has been made anew.
func (f *Follower) resume(ctx context.Context, topic string, spans []span) error {
	if spans == nil {
		f.uncheck(topic)
	}
	for _, s := range spans {
		next, isChecked := f.next[s.place]
		if isChecked && next <= s.End {
			continue
		}
		stored, err := f.index.progress(ctx, s.place)
		if err != nil {
			return err
		}
		isSame, err := f.isSameLog(ctx, s.place, stored)
		if err != nil {
			return err
		}
		if !isSame {
			return f.startAgain(ctx, topic, spans)
		}
		f.next[s.place] = stored.next
		if stored.next > 0 && stored.next < s.Start {
			f.client.Log.Warn("records expired before the index had read them",
				"topic", topic, "partition", s.partition, "expired", s.Start-stored.next)
		}
	}
	return nil
}

func (f *Follower) uncheck(topic string) {
	maps.DeleteFunc(f.next, func(at place, _ int64) bool { return at.topic == topic })
}

// isSameLog looks for the last record that the index has read. If retention or compaction has removed it, nothing
// speaks against the partition.
func (f *Follower) isSameLog(ctx context.Context, at place, stored progress) (bool, error) {
	if stored.next == 0 {
		return true, nil
	}
	// Another follower may have read further since the round began.
	asking, cancel := context.WithTimeout(ctx, offsetsTimeout)
	defer cancel()
	now, err := f.client.Cluster.Bounds(asking, at.topic, at.partition)
	if err != nil || stored.next > now.End {
		return false, err
	}
	if stored.lastWritten.IsZero() || stored.last < now.Start {
		return true, nil
	}
	records, _, err := f.read(ctx, at, stored.last, stored.last+1)
	return len(records) == 0 || records[0].Time.Equal(stored.lastWritten), err
}

// startAgain reads a topic from its start. That is safe even if it was not new after all, since copies change nothing.
func (f *Follower) startAgain(ctx context.Context, topic string, spans []span) error {
	f.client.Log.Warn("a topic has been made anew, so the index reads it from its start, and keeps what it has",
		"topic", topic)
	names := f.client.Config.Topics
	kinds := map[string]string{
		names.Documents: pendingDocument, names.Changes: pendingChange,
		names.Clauses: pendingClause, names.Provisions: pendingProvision,
	}
	err := f.index.write(ctx, func(s session) error {
		if err := s.exec(ctx, `delete from offsets where topic = ?`, topic); err != nil {
			return err
		}
		if topic == names.PageResults {
			return s.exec(ctx, `delete from page_results`)
		}
		return s.exec(ctx, `delete from pending where kind = ?`, kinds[topic])
	})
	if err != nil {
		return err
	}
	f.uncheck(topic)
	clear(f.pageStart)
	for _, s := range spans {
		f.next[s.place] = 0
	}
	f.report(func(h *Health) { h.Recreated = time.Now() })
	return nil
}

// forgetExpiredPages deletes the places of the page results that retention has removed.
func (f *Follower) forgetExpiredPages(ctx context.Context, s span) error {
	if s.topic != f.client.Config.Topics.PageResults || s.Start <= f.pageStart[s.partition] {
		return nil
	}
	err := f.index.write(ctx, func(tx session) error {
		return tx.exec(ctx, `delete from page_results where kafka_partition = ? and kafka_offset < ?`, s.partition, s.Start)
	})
	if err == nil {
		f.pageStart[s.partition] = s.Start
	}
	return err
}
