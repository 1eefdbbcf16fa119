package console

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"regstream/config"
	"regstream/internal/fetch"
)

const (
	cookieName = "regstream_console"
	// Trusted Types make the browser refuse any text that a script would have it parse as HTML.
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'none'; " +
		"base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)

// guard decides whose requests are answered.
type guard struct{ config.Console }

// sameSite keeps out other sites' pages in the user's browser, whether they ask directly or under a name that they have
// pointed at this address. They may only link to the front page.
func (g guard) sameSite(next http.Handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		host := hostname(r.Host)
		if !fetch.IsLiteral(host) && !slices.ContainsFunc(g.Hosts, func(name string) bool { return strings.EqualFold(hostname(name), host) }) {
			return refuse(http.StatusForbidden, "the console does not answer to the name %.100q: add it to console.hosts", host)
		}
		var own bool
		switch r.Header.Get("Sec-Fetch-Site") {
		case "same-origin", "none":
			own = true
		case "": // a program, or a browser on plain HTTP off loopback
			from := cmp.Or(r.Header.Get("Origin"), r.Referer())
			origin, err := url.Parse(from)
			own = from == "" || (err == nil && origin.Host == r.Host)
		}
		navigates := r.Header.Get("Sec-Fetch-Dest") == "document" || r.Header.Get("Sec-Fetch-Site")+r.Header.Get("Origin") == ""
		if isLink := r.Method == http.MethodGet && r.URL.Path == "/" && navigates; !own && !isLink {
			return refuse(http.StatusForbidden, "the console does not answer other sites' pages")
		}
		next.ServeHTTP(w, r)
		return nil
	}
}

func hostname(address string) string { return (&url.URL{Host: address}).Hostname() }

// pass is what a cookie holds in place of the token.
func pass(token string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(cookieName))
	return hex.EncodeToString(mac.Sum(nil))
}

func (g guard) accepts(given string) bool {
	return hmac.Equal([]byte(given), []byte(pass(string(g.Token))))
}

func (g guard) knows(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	cookie, err := r.Cookie(cookieName)
	return g.Token == "" || (err == nil && g.accepts(cookie.Value)) || (strings.EqualFold(scheme, "Bearer") && g.accepts(pass(strings.TrimSpace(token))))
}

func (g guard) signedIn(next http.Handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if !g.knows(r) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			return refuse(http.StatusUnauthorized, "sign in, or send `Authorization: Bearer TOKEN`")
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
		return refuse(http.StatusUnauthorized, "that is not the console's token")
	}
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: given, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	})
	writeJSON(w, http.StatusOK, struct{}{})
	return nil
}
