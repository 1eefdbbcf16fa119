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

	"regstream/internal/fetch"
)

// poller follows one feed. Only its own goroutine touches its resources.
type poller struct {
	Job
	Feed
	client    *fetch.Client
	resources map[string]*resource
	count     func(outcome string)
	succeeded atomic.Int64 // when, in Unix nanoseconds
	troubled  bool
}

func newPoller(j Job, feed Feed, client *fetch.Client) (*poller, error) {
	resources, err := j.State.resources(feed.Name)
	if err != nil {
		return nil, err
	}
	p := &poller{Job: j, Feed: feed, client: client, resources: resources}
	p.Log = j.Log.With("feed", feed.Name)
	root, rules := resources[rootKey], fmt.Sprintf("%.8x", sha256.Sum256([]byte(feed.rules())))
	for _, r := range resources {
		if root.Rules != rules {
			r.Due, r.Validators, r.Format = time.Time{}, fetch.Validators{}, ""
		} else if r.Failures > 0 && !r.Paused { // the restart may be to mend it
			r.Due = time.Time{}
		}
	}
	address, err := fetch.ParseURL(feed.URL)
	if err != nil {
		return nil, err
	}
	root.Rules, root.entry = rules, entry{URL: feed.URL, Name: feed.name(address, entry{})}
	// A feed that has never succeeded counts from its first try.
	root.Succeeded = cmp.Or(root.Succeeded, j.Now())
	p.succeeded.Store(root.Succeeded.UnixNano())
	return p, nil
}

// ourFault is a failure of Kafka or of this machine. It ends the poll, and is not held against a document.
type ourFault struct{ error }

// poll reads the feed, and then whatever is due. A document's failure is logged, and doesn't fail the poll.
func (p *poller) poll(ctx context.Context) error {
	root := p.resources[rootKey]
	if root.Paused && p.Now().Before(root.Due) {
		return fetch.PausedError{Until: root.Due}
	}
	// Corrections are looked for also while the feed itself is down.
	rootErr := p.check(ctx, rootKey)
	if errors.As(rootErr, new(ourFault)) || ctx.Err() != nil {
		return cmp.Or(rootErr, ctx.Err())
	}
	// A long backlog takes several polls, so that what is new doesn't wait for all of it.
	deadline := time.Now().Add(max(p.Every, time.Minute))
	for _, kind := range []string{"item:", "link:"} {
		for i, key := range p.due(kind) {
			if i > 0 && !p.Once && time.Now().After(deadline) {
				break
			} else if err := p.check(ctx, key); errors.As(err, new(ourFault)) || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			} else if fetch.IsMissing(err) {
				p.Log.Warn("a document is missing; what was published of it stands", "error", err)
			} else if err != nil {
				p.troubled = true
				p.Log.Error("a document failed, and will be tried again", "error", err)
			}
		}
	}
	if rootErr != nil {
		return rootErr
	}
	root.Succeeded = p.Now()
	p.succeeded.Store(root.Succeeded.UnixNano())
	return p.State.put(saving(p.Name, rootKey, root))
}

// due lists the keys of one kind that it is time to check: the unseen ones first, from the oldest.
func (p *poller) due(kind string) []string {
	now := p.Now()
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(p.resources)), func(key string) bool {
		r := p.resources[key]
		left := p.left(r)
		return !strings.HasPrefix(key, kind) || r.Moved || r.Due.After(now) || (!left.IsZero() && now.Sub(left) >= p.RecheckFor)
	})
	slices.SortStableFunc(keys, func(a, b string) int {
		first, second := p.resources[a], p.resources[b]
		return cmp.Or(first.Due.Compare(second.Due), first.Published.Compare(second.Published))
	})
	return keys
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
	case ctx.Err() != nil && err != nil, errors.As(err, new(ourFault)):
		return err
	case err == nil:
		*r = seen
		r.Failures, r.Due = 0, p.Now().Add(p.RecheckEvery)
	case isPaused:
		r.Due = paused.Until
	default:
		r.Failures++
		r.Due = p.Now().Add(backoff(p.Every, r.Failures, p.RecheckEvery))
	}
	if r.Paused = isPaused; err != nil && (key != rootKey || r.ID != "") {
		p.count(outcomeOf(err))
	}
	if err := p.State.put(append(changes, saving(p.Name, key, r))...); err != nil {
		return ourFault{err}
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
		if r.Parent != parent && r.Parent != "" && p.left(r).IsZero() && (r.URL == e.URL || e.Published.Before(r.Published)) {
			continue // another item links to it too, or to a later version
		}
		if r.URL != e.URL {
			r.Validators, r.Format = fetch.Validators{}, ""
		}
		if r.entry != e && !r.Paused {
			r.Due = time.Time{}
		}
		if r.entry, r.Parent, r.Left, r.Moved = e, parent, (time.Time{}), false; *r != before {
			p.resources[key], changes = r, append(changes, saving(p.Name, key, r))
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
