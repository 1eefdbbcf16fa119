package httpserve

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// ErrNeedsToken is wrapped by the error for an address that others can reach.
var ErrNeedsToken = errors.New("is not a loopback address, so it needs a token")

// Address resolves the address that a server is to listen on, and refuses one off loopback unless there is a token.
// section is the server's part of the settings, such as "ingest", which the errors name.
func Address(section, listen, token string) (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", listen)
	if err != nil {
		return nil, fmt.Errorf("%s.listen: %w", section, err)
	}
	if !address.IP.IsLoopback() && token == "" {
		variable := "REGSTREAM_" + strings.ToUpper(section) + "_TOKEN"
		return nil, fmt.Errorf("%s %w: set %s or %s.token_file", listen, ErrNeedsToken, variable, section)
	}
	return address, nil
}

// Hostname removes the port from an address, if it has one.
func Hostname(address string) string { return (&url.URL{Host: address}).Hostname() }

// IsKnownHost reports whether a request is addressed to an IP address, to localhost or to one of the names. Any other
// name may be one that a web page has pointed at this server.
func IsKnownHost(r *http.Request, names ...string) bool {
	host := Hostname(r.Host)
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	isHost := func(name string) bool { return strings.EqualFold(Hostname(name), host) }
	return isHost("localhost") || slices.ContainsFunc(names, isHost)
}

// Authorise checks the token of the server that a section of the settings names. With none, the server is on loopback,
// where only a web page in the user's browser could reach it unasked: directly, or under a name that it has pointed
// here.
func Authorise(r *http.Request, section, token string) error {
	if token != "" {
		if !HasBearer(r, token) {
			return Refuse(http.StatusUnauthorized, "the header `Authorization: Bearer TOKEN` is missing or wrong")
		}
		return nil
	}
	if !IsKnownHost(r) || new(http.CrossOriginProtection).Check(r) != nil {
		return Refuse(http.StatusForbidden,
			"with no %s.token, a request must be addressed to localhost or an IP address, and not come from a web page",
			section)
	}
	return nil
}

// HasBearer reports whether a request has the header `Authorization: Bearer TOKEN`.
func HasBearer(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && SameSecret(strings.TrimSpace(given), token)
}

// SameSecret compares in a time that tells nothing of the secret, not even its length.
func SameSecret(given, secret string) bool {
	got := sha256.Sum256([]byte(given))
	want := sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
