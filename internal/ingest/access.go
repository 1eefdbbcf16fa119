package ingest

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"regstream/internal/fetch"
)

// authorise checks the token. With none, the server is on loopback, where only a web page in the user's browser could
// reach it unasked: directly, or under a name that it has pointed here.
func authorise(r *http.Request, token string) error {
	if token == "" {
		if host := (&url.URL{Host: r.Host}).Hostname(); !fetch.IsLiteral(host) || new(http.CrossOriginProtection).Check(r) != nil {
			return refusal{http.StatusForbidden, errors.New("with no ingest.token, a request must be addressed to localhost or an IP address, and not come from a web page")}
		}
		return nil
	}
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(token))
	if subtle.ConstantTimeCompare(got[:], want[:]) == 0 || !strings.EqualFold(scheme, "Bearer") {
		return refusal{http.StatusUnauthorized, errors.New("the header `Authorization: Bearer TOKEN` is missing or wrong")}
	}
	return nil
}

// impatient is a body that fails when its sender stalls, and so gives up its slot.
type impatient struct {
	io.ReadCloser
	connection *http.ResponseController
}

func (b impatient) Read(p []byte) (int, error) {
	_ = b.connection.SetReadDeadline(time.Now().Add(30 * time.Second))
	defer func() { _ = b.connection.SetReadDeadline(time.Time{}) }() // or it would cut short the work that follows
	return b.ReadCloser.Read(p)
}
