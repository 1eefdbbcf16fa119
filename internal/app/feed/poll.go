package feed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"regstream/internal/source"
	"regstream/internal/source/fetch"
)

// poller follows one feed. Only its own goroutine touches its resources.
type poller struct {
	Job
	Feed
	client    *fetch.Client
	sheets    *source.Sheets
	resources map[string]*resource
	count     func(outcome string)
	succeeded atomic.Int64 // when, in Unix nanoseconds
	troubled  bool
}

func newPoller(j Job, feed Feed, client *fetch.Client, sheets *source.Sheets) (*poller, error) {
	resources, err := j.State.resources(feed.Name)
	if err != nil {
		return nil, err
	}
	p := &poller{Job: j, Feed: feed, client: client, sheets: sheets, resources: resources}
	p.Log = j.Log.With("feed", feed.Name)
	root := resources[rootKey]
	rules := fmt.Sprintf("%.8x", sha256.Sum256([]byte(feed.rules())))
	for _, r := range resources {
		if root.Rules != rules {
			r.Due = time.Time{}
			r.forgetDownload()
		} else if r.Failures > 0 && !r.Paused { // the restart may be to mend it
			r.Due = time.Time{}
		}
		if p.needsConfirming(r) && !r.Paused {
			r.Due = time.Time{}
		}
	}
	address, err := fetch.ParseURL(feed.URL)
	if err != nil {
		return nil, err
	}
	root.Rules = rules
	root.entry = entry{URL: feed.URL, Name: feed.name(address, entry{})}
	// A feed that has never succeeded counts from its first try.
	root.Succeeded = cmp.Or(root.Succeeded, j.Now())
	p.succeeded.Store(root.Succeeded.UnixNano())
	return p, nil
}

// forgetDownload makes the next visit fetch the resource whole, whatever format it has.
func (r *resource) forgetDownload() {
	r.Validators = fetch.Validators{}
	r.Format = ""
}

// localError is a failure of Kafka or of this machine. It ends the poll, and is not held against a document.
type localError struct{ error }

// poll reads the feed, and then whatever is due. A document's failure is logged, and doesn't fail the poll.
func (p *poller) poll(ctx context.Context) error {
	root := p.resources[rootKey]
	if root.Paused && p.Now().Before(root.Due) {
		return fetch.PausedError{Until: root.Due}
	}
	// Corrections are looked for also while the feed itself is down.
	rootErr := p.check(ctx, rootKey)
	if errors.As(rootErr, new(localError)) || ctx.Err() != nil {
		return cmp.Or(rootErr, ctx.Err())
	}
	// A long backlog takes several polls, so that what is new doesn't wait for all of it.
	deadline := time.Now().Add(max(p.Every, time.Minute))
	for _, kind := range []string{"item:", "link:"} {
		if err := p.checkDue(ctx, kind, deadline); err != nil {
			return err
		}
	}
	if rootErr != nil {
		return rootErr
	}
	root.Succeeded = p.Now()
	p.succeeded.Store(root.Succeeded.UnixNano())
	return p.State.put(saving(p.Name, rootKey, root))
}

// checkDue checks the resources of one kind that are due: one at least, and more until the deadline.
func (p *poller) checkDue(ctx context.Context, kind string, deadline time.Time) error {
	for i, key := range p.due(kind) {
		if i > 0 && !p.Once && time.Now().After(deadline) {
			break
		}
		err := p.check(ctx, key)
		switch {
		case errors.As(err, new(localError)) || ctx.Err() != nil:
			return cmp.Or(err, ctx.Err())
		case fetch.IsMissing(err):
			p.Log.Warn("a document is missing; what was published of it stands", "error", err)
		case err != nil:
			p.troubled = true
			p.Log.Error("a document failed, and will be tried again", "error", err)
		}
	}
	return nil
}

// due lists the keys of one kind that it is time to check: the unseen ones first, from the oldest.
func (p *poller) due(kind string) []string {
	now := p.Now()
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(p.resources)), func(key string) bool {
		r := p.resources[key]
		left := p.left(r)
		leftLongAgo := !left.IsZero() && now.Sub(left) >= p.followedFor(r)
		return !strings.HasPrefix(key, kind) || r.Moved || r.Due.After(now) || leftLongAgo
	})
	slices.SortStableFunc(keys, func(a, b string) int {
		first, second := p.resources[a], p.resources[b]
		return cmp.Or(first.Due.Compare(second.Due), first.Published.Compare(second.Published))
	})
	return keys
}

// unreadFollowedFor is the least time that we go on trying a document which left the feed before it was read.
const unreadFollowedFor = 30 * 24 * time.Hour

// followedFor is how long a resource is checked after it has left the feed.
func (p *poller) followedFor(r *resource) time.Duration {
	if isUnread := r.Format == "" && r.Digest == ""; isUnread {
		return max(p.RecheckFor, unreadFollowedFor)
	}
	return p.RecheckFor
}

// left is when a resource, or else the item that links to it, left the feed. It is zero while it is listed.
func (p *poller) left(r *resource) time.Time {
	if parent := p.resources[r.Parent]; parent != nil && r.Left.IsZero() {
		return parent.Left
	}
	return r.Left
}

// check visits a resource, and stores the outcome and when to come back.
func (p *poller) check(ctx context.Context, key string) error {
	r := p.resources[key]
	seen := *r
	changes, err := p.visit(ctx, key, &seen)
	if err != nil {
		address, _ := fetch.ParseURL(r.URL)
		err = fmt.Errorf("%s: %w", fetch.Public(address), err)
	}
	paused, isPaused := errors.AsType[fetch.PausedError](err)
	switch {
	case ctx.Err() != nil && err != nil, errors.As(err, new(localError)):
		return err
	case err == nil:
		*r = seen
		r.Failures = 0
		r.Due = p.Now().Add(p.RecheckEvery)
	case isPaused:
		r.Due = paused.Until
	default:
		r.Failures++
		r.Due = p.Now().Add(p.pauseAfter(r.Failures, p.RecheckEvery))
	}
	r.Paused = isPaused
	isDocument := key != rootKey || r.ID != ""
	if err != nil && isDocument {
		p.count(outcomeOf(err))
	}
	if err := p.State.put(append(changes, saving(p.Name, key, r))...); err != nil {
		return localError{err}
	}
	if isPaused && key != rootKey {
		p.troubled = true
		p.Log.Info("a document has to wait", "reason", err)
		return nil
	}
	return err
}

// relist brings the resources under parent into line with what it lists now.
func (p *poller) relist(parent string, listed listing) (changes []change) {
	for key, e := range listed {
		r := cmp.Or(p.resources[key], new(resource))
		before := *r
		listedElsewhere := r.Parent != parent && r.Parent != "" && p.left(r).IsZero()
		if listedElsewhere && (r.URL == e.URL || p.isOlder(e, parent, r)) {
			continue // another item links to it too, or to a later version
		}
		if r.URL != e.URL {
			r.forgetDownload()
		}
		if r.entry != e && !r.Paused {
			r.Due = time.Time{}
		}
		r.entry = e
		r.Parent = parent
		r.Left = time.Time{}
		r.Moved = false
		if *r != before {
			p.resources[key] = r
			changes = append(changes, saving(p.Name, key, r))
		}
	}
	for key, r := range p.resources {
		if _, still := listed[key]; !still && r.Parent == parent && r.Left.IsZero() {
			r.Left = p.Now()
			changes = append(changes, saving(p.Name, key, r))
		}
	}
	return changes
}

// isOlder reports whether the link e, on the page of the item parent, leads to an earlier version than r.
func (p *poller) isOlder(e entry, parent string, r *resource) bool {
	if e.Published.IsZero() == r.Published.IsZero() {
		return e.Published.Before(r.Published)
	}
	// With one date there is nothing to compare, so the item that we have not read before is the later.
	return p.resources[parent].Format != ""
}
