package console

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"net/url"
	"strings"

	"regstream/config"
	"regstream/internal/httpserve"
)

const (
	cookieName = "regstream_console"
	// Trusted Types make the browser refuse any text that a script would have it parse as HTML.
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'none'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)

// guard decides whose requests are answered.
type guard struct {
	hosts []string
	token func() config.Secret
}

func newGuard(cfg config.Console) guard {
	return guard{hosts: cfg.Hosts, token: cfg.Token.Follow(cfg.TokenFile)}
}

// sameSite keeps out other sites' pages in the user's browser, whether they ask directly or under a name that they have
// pointed at this address. They may only link to the front page.
func (g guard) sameSite(next http.Handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if !httpserve.IsKnownHost(r, g.hosts...) {
			return httpserve.Refuse(http.StatusForbidden,
				"the console does not answer to the name %.100q: add it to console.hosts", httpserve.Hostname(r.Host))
		}
		if !isFromOwnSite(r) && !isLinkToFrontPage(r) {
			return httpserve.Refuse(http.StatusForbidden, "the console does not answer other sites' pages")
		}
		next.ServeHTTP(w, r)
		return nil
	}
}

func isFromOwnSite(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site == "same-origin" || site == "none"
	}
	// It is from a program, or from a browser on plain HTTP off loopback.
	from := cmp.Or(r.Header.Get("Origin"), r.Referer())
	if from == "" {
		return true
	}
	origin, err := url.Parse(from)
	return err == nil && origin.Host == r.Host
}

func isLinkToFrontPage(r *http.Request) bool {
	namesNoSite := r.Header.Get("Sec-Fetch-Site") == "" && r.Header.Get("Origin") == ""
	navigates := r.Header.Get("Sec-Fetch-Dest") == "document" || namesNoSite
	return navigates && r.Method == http.MethodGet && r.URL.Path == "/"
}

// pass is what a cookie holds in place of the token.
func pass(token string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(cookieName))
	return hex.EncodeToString(mac.Sum(nil))
}

func (g guard) accepts(given string) bool {
	return httpserve.SameSecret(given, pass(string(g.token())))
}

func (g guard) knows(r *http.Request) bool {
	if token := g.token(); token == "" || httpserve.HasBearer(r, string(token)) {
		return true
	}
	sent, err := r.Cookie(cookieName)
	return err == nil && g.accepts(sent.Value)
}

func (g guard) signedIn(next http.Handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if !g.knows(r) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			return httpserve.Refuse(http.StatusUnauthorized, "sign in, or send `Authorization: Bearer TOKEN`")
		}
		next.ServeHTTP(w, r)
		return nil
	}
}

// signIn takes the token as the body.
func (g guard) signIn(w http.ResponseWriter, r *http.Request) error {
	token, err := io.ReadAll(io.LimitReader(r.Body, 1<<16))
	given := pass(strings.TrimSpace(string(token)))
	if err != nil || !g.accepts(given) {
		return httpserve.Refuse(http.StatusUnauthorized, "that is not the console's token")
	}
	http.SetCookie(w, cookie(r, given))
	httpserve.WriteJSON(w, http.StatusOK, struct{}{})
	return nil
}

func (g guard) signOut(w http.ResponseWriter, r *http.Request) {
	expired := cookie(r, "")
	expired.MaxAge = -1
	http.SetCookie(w, expired)
	httpserve.WriteJSON(w, http.StatusOK, struct{}{})
}

// session tells a reader who is let in whether there is anything to sign out of.
func (g guard) session(*http.Request) (any, error) {
	return map[string]bool{"needs_token": g.token() != ""}, nil
}

func cookie(r *http.Request, value string) *http.Cookie {
	return &http.Cookie{
		Name: cookieName, Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	}
}
