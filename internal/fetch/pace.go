package fetch

import (
	"context"
	"maps"
	"net/http"
	"strconv"
	"sync"
	"time"

	"regstream/internal/retry"
)

const (
	longestPause = 24 * time.Hour
	// A 429 that names no time.
	usualPause = time.Minute
)

// PausedError says that a host has asked to be left alone.
type PausedError struct{ Until time.Time }

func (e PausedError) Error() string {
	return "the host asked for no requests until " + e.Until.UTC().Format(time.RFC3339)
}

// pace keeps the requests to each host apart.
type pace struct {
	interval time.Duration
	mutex    sync.Mutex
	hosts    map[string]*turns
}

type turns struct{ next, pausedUntil time.Time }

func (p *pace) host(address string) *turns {
	if p.hosts[address] == nil {
		now := time.Now()
		maps.DeleteFunc(p.hosts, func(_ string, t *turns) bool { return now.After(t.next) && now.After(t.pausedUntil) })
		p.hosts[address] = &turns{}
	}
	return p.hosts[address]
}

// wait returns at the host's next turn, or at once if the host is paused.
func (p *pace) wait(ctx context.Context, address string) error {
	p.mutex.Lock()
	t := p.host(address)
	delay := max(time.Until(t.next), 0)
	if time.Now().After(t.pausedUntil) {
		t.next = time.Now().Add(delay + p.interval)
		p.mutex.Unlock()
		retry.Sleep(ctx, delay)
		p.mutex.Lock()
	}
	defer p.mutex.Unlock()
	if until := p.host(address).pausedUntil; time.Now().Before(until) {
		return PausedError{until}
	}
	return ctx.Err()
}

func (p *pace) pause(address string, until time.Time) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.host(address).pausedUntil = until
}

// retryAfter gives the time until which an answer asks us to wait.
func retryAfter(answer *http.Response) (time.Time, bool) {
	wait, header := usualPause, answer.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(header, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header); err == nil {
		wait = time.Until(date)
	} else if answer.StatusCode != http.StatusTooManyRequests {
		return time.Time{}, false
	}
	return time.Now().Add(min(wait, longestPause)), wait > 0
}
