package fetch

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"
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
	hosts    map[string]*host
}

type host struct {
	turns       *rate.Limiter
	pausedUntil time.Time
	used        time.Time
}

// isIdle allows a minute for a caller that has been given the limiter to take its turn.
func (h *host) isIdle(now time.Time) bool {
	hasFreeTurn := h.turns.Limit() == rate.Inf || h.turns.TokensAt(now) >= 1
	return hasFreeTurn && now.After(h.pausedUntil) && now.Sub(h.used) > time.Minute
}

func newPace(interval time.Duration) *pace {
	return &pace{interval: interval, hosts: map[string]*host{}}
}

// wait returns at the host's next turn, or at once if the host is paused.
func (p *pace) wait(ctx context.Context, address string) error {
	turns, err := p.turnsOf(address)
	if err != nil {
		return err
	}
	if err := turns.Wait(ctx); err != nil {
		return fmt.Errorf("wait for the host's turn (fetch.interval): %w", err)
	}
	_, err = p.turnsOf(address) // it may have asked for a pause meanwhile
	return err
}

// turnsOf fails if the host is paused.
func (p *pace) turnsOf(address string) (*rate.Limiter, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	h := p.host(address)
	if time.Now().Before(h.pausedUntil) {
		return nil, PausedError{h.pausedUntil}
	}
	return h.turns, nil
}

func (p *pace) pause(address string, until time.Time) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.host(address).pausedUntil = until
}

// host needs the mutex held. It forgets idle hosts, so that a feed of ever new ones can't fill the memory.
func (p *pace) host(address string) *host {
	now := time.Now()
	if p.hosts[address] == nil {
		maps.DeleteFunc(p.hosts, func(_ string, h *host) bool { return h.isIdle(now) })
		p.hosts[address] = &host{turns: rate.NewLimiter(rate.Every(p.interval), 1)}
	}
	p.hosts[address].used = now
	return p.hosts[address]
}

// retryAfter gives the time until which an answer asks us to wait.
func retryAfter(answer *http.Response) (time.Time, bool) {
	wait := requestedPause(answer)
	return time.Now().Add(min(wait, longestPause)), wait > 0
}

func requestedPause(answer *http.Response) time.Duration {
	header := answer.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	if answer.StatusCode == http.StatusTooManyRequests {
		return usualPause
	}
	return 0
}
