package signin

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"regstream/config"
)

const (
	fetchTimeout = 30 * time.Second
	// While the old token is still good, a caller waits only this long for a new one.
	renewalWait = time.Second
	// An issuer is asked at most this often, however many connections fail.
	fetchInterval = time.Second
)

// TokenError says that no token could be had, and what to do about that.
type TokenError struct {
	Cause  error
	Remedy string
	Final  bool // another try with the same settings would fail too
}

func (e *TokenError) Error() string { return "get a token: " + e.Cause.Error() }

// Unwrap gives the cause.
func (e *TokenError) Unwrap() error { return e.Cause }

// token is a bearer token. The zero token has expired.
type token struct {
	text    config.Secret
	renewAt time.Time
	expires time.Time
}

// newToken makes a token that is renewed at half its life. A broker ends a session when its token expires, so that
// leaves every session time to be renewed.
func newToken(text string, expires time.Time) token {
	return token{config.Secret(text), time.Now().Add(time.Until(expires) / 2), expires}
}

// tokens keeps one token for all connections. It rides out an outage of the issuer for as long as that token lasts.
type tokens struct {
	fetch  func(context.Context) (token, error)
	remedy string // for an issuer that does not answer
	log    *slog.Logger

	fetches singleflight.Group
	mutex   sync.Mutex
	token   token
	fetched time.Time // when the last fetch ended
	failure error     // of that fetch
	warned  time.Time
}

// get returns a token, or a *[TokenError].
func (t *tokens) get(ctx context.Context) (config.Secret, error) {
	t.mutex.Lock()
	held := t.token
	isDue := time.Now().After(held.renewAt) && time.Since(t.fetched) >= fetchInterval
	t.mutex.Unlock()
	if isDue {
		t.awaitFetch(ctx, time.Now().Before(held.expires))
	}

	t.mutex.Lock()
	defer t.mutex.Unlock()
	isNew := time.Since(t.fetched) < fetchInterval && t.failure == nil // the server can judge even a very short life
	switch {
	case isNew || time.Now().Before(t.token.expires):
		return t.token.text, nil
	case t.failure != nil:
		return "", t.failure
	}
	return "", &TokenError{Cause: errors.New("none came in time"), Remedy: t.remedy}
}

// awaitFetch leaves the fetch running if it gives up, so that a slow issuer's token is there for the next try.
func (t *tokens) awaitFetch(ctx context.Context, canDoWithout bool) {
	if canDoWithout {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, renewalWait)
		defer cancel()
	}
	select {
	case <-t.fetches.DoChan("", func() (any, error) { return nil, t.renew() }):
	case <-ctx.Done():
	}
}

func (t *tokens) renew() error {
	ctx, cancel := context.WithTimeout(context.Background(), fetchTimeout)
	defer cancel()
	fresh, err := t.fetch(ctx)

	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.fetched = time.Now()
	t.failure = err
	switch {
	case err == nil:
		t.token = fresh
	case t.fetched.Before(t.token.expires) && time.Since(t.warned) > warnEvery:
		t.log.Warn("cannot get a new token, and will keep trying", "error", err, "old_one_expires", t.token.expires)
		t.warned = t.fetched
	}
	return err
}

// refused has the next call of get ask for a new token, since the issuer may have revoked this one or changed its keys.
func (t *tokens) refused(text config.Secret) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.token.text == text {
		t.token.renewAt = time.Time{}
	}
}
