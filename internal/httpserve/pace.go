package httpserve

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"regstream/config"
)

// An upload holds one of a few slots, so a sender must keep up minimumRate, and may fall behind it by mostBehind.
const (
	minimumRate = 16 * config.KiB // a second
	mostBehind  = 30 * time.Second
)

var errTooSlow = fmt.Errorf("it was sent too slowly, and fell %s behind the minimum of %s a second",
	mostBehind, minimumRate)

// requireRate makes the reading of a request's body fail when its sender is too slow.
func requireRate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		paced := *r // the server still needs its own body
		paced.Body = &pacedBody{ReadCloser: r.Body, connection: http.NewResponseController(w), allowance: mostBehind}
		next.ServeHTTP(w, &paced)
	})
}

type pacedBody struct {
	io.ReadCloser
	connection *http.ResponseController
	// allowance is how long the next read may wait. Waiting spends it and bytes earn it back, but only up to
	// mostBehind, so that a fast start doesn't pay for a long trickle.
	allowance time.Duration
}

func (b *pacedBody) Read(p []byte) (int, error) {
	start := time.Now()
	_ = b.connection.SetReadDeadline(start.Add(b.allowance)) // if the connection has gone, the read says so
	n, err := b.ReadCloser.Read(p)
	earned := time.Duration(n) * time.Second / time.Duration(minimumRate)
	b.allowance = min(b.allowance-time.Since(start)+earned, mostBehind)

	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return n, errTooSlow
	case errors.Is(err, io.EOF):
		// The server now reads on to notice a hang-up, and a deadline there would cancel the request's work.
		_ = b.connection.SetReadDeadline(time.Time{})
	}
	return n, err
}
