package status

import (
	"context"
	"errors"
	"fmt"

	"regstream/consumer"
	"regstream/internal/kafka/events"
)

// MustExist fails with [ErrUnknown] if a document has no revision, and no page on its way to one. If that can't be
// found out within connect_timeout, it warns and passes: the document tier makes a dead letter of a needless
// withdrawal.
func (t *Topics) MustExist(ctx context.Context, id string) error {
	ctx, cancel := t.client.WithPatience(ctx)
	defer cancel()
	exists, err := t.exists(ctx, id)
	if err != nil {
		t.client.Log.WarnContext(ctx, "cannot check that the document exists", "document_id", id, "error", err)
		return nil
	}
	if !exists {
		return fmt.Errorf("%s: %w", id, ErrUnknown)
	}
	return nil
}

func (t *Topics) exists(ctx context.Context, id string) (bool, error) {
	home, err := t.home(ctx, id)
	if err != nil {
		return false, err
	}
	hasRevision := func() (bool, error) {
		latest, err := t.latest(ctx, id, home)
		return latest != nil && latest.Revision > 0, err
	}
	// After the common case, these follow a page's way, so that one which moves on meanwhile is found further along.
	for _, has := range []func() (bool, error){
		hasRevision,
		func() (bool, error) { return t.hasUnread(ctx, t.client.PageTier(), id) },
		func() (bool, error) { return t.hasUnread(ctx, t.client.DocumentTier(), id) },
		func() (bool, error) {
			waiting, err := t.waiting(ctx, id, home)
			return len(waiting) > 0, err
		},
		hasRevision,
	} {
		if found, err := has(); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

var errFound = errors.New("found")

// hasUnread reports whether a document has a record that a tier has not committed.
func (t *Topics) hasUnread(ctx context.Context, tier events.Tier, id string) (bool, error) {
	committed, err := t.committed(ctx, tier)
	if err != nil {
		return false, err
	}
	err = t.client.ReadFrom(ctx, tier.Topic, committed, func(r consumer.Record) error {
		if string(r.Key) == id {
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}

func (t *Topics) committed(ctx context.Context, tier events.Tier) (events.Offsets, error) {
	partitions, err := t.client.Partitions(ctx, tier.Topic)
	if err != nil || partitions == 0 {
		return events.Offsets{}, err
	}
	committed, err := t.client.Cluster.Committed(ctx, tier.Group, tier.Topic, partitions)
	if err != nil { // any record may then be unread
		return events.Offsets{}, ctx.Err()
	}
	return committed, nil
}
