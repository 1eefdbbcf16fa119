package signin

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"regstream/config"
)

// assumedLife is that of a token whose issuer does not say.
const assumedLife = time.Minute

const (
	reachIssuer = "check oauth.token_url, and that this host can reach it"
	checkClient = "check oauth.client_id and the client secret"
)

// issuerRemedies has the error codes of RFC 6749 and RFC 8707.
var issuerRemedies = map[string]string{
	"invalid_client":         checkClient,
	"invalid_grant":          checkClient,
	"access_denied":          checkClient + ", and oauth.audience",
	"invalid_request":        "check oauth.token_url, oauth.scope and oauth.audience",
	"invalid_scope":          "check oauth.scope",
	"invalid_target":         "check oauth.audience",
	"unauthorized_client":    checkClient + ", and that the issuer allows it the client credentials grant",
	"unsupported_grant_type": "have the issuer allow the client credentials grant",
}

// oidcTokens gets tokens with the client credentials grant.
func oidcTokens(settings config.OAuth, log *slog.Logger) (*tokens, error) {
	trust, err := newCertificates("oauth", config.TLS{CAFile: settings.CAFile}, log)
	if err != nil {
		return nil, err
	}
	client := &http.Client{
		Transport: &httpTransport{certificates: trust},
		// A redirect would take the secret to another address.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	secret := settings.ClientSecret.Follow(settings.ClientSecretFile)
	fetch := func(ctx context.Context) (token, error) {
		grant := clientcredentials.Config{
			TokenURL:     settings.TokenURL,
			ClientID:     settings.ClientID,
			ClientSecret: string(secret()),
			Scopes:       settings.Scope,
		}
		if settings.Audience != "" {
			grant.EndpointParams = url.Values{"audience": {settings.Audience}}
		}
		issued, err := grant.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
		switch {
		case err != nil:
			return token{}, issuerError(settings.TokenURL, err)
		case issued.Expiry.IsZero():
			return newToken(issued.AccessToken, time.Now().Add(assumedLife)), nil
		}
		return newToken(issued.AccessToken, issued.Expiry), nil
	}
	return &tokens{fetch: fetch, remedy: reachIssuer, log: log}, nil
}

// issuerError gives only the status and a known code of the issuer's answer, since the rest may repeat the request.
func issuerError(address string, err error) *TokenError {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return &TokenError{Cause: err, Remedy: "name the issuer's authority in oauth.ca_file", Final: true}
	}
	answer, answered := errors.AsType[*oauth2.RetrieveError](err)
	if !answered {
		return &TokenError{Cause: err, Remedy: reachIssuer}
	}
	status := answer.Response.StatusCode
	failure := &TokenError{Cause: fmt.Errorf("%s answered with status %d", address, status), Remedy: reachIssuer}
	failure.Final = status < 500 && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout
	if remedy, known := issuerRemedies[answer.ErrorCode]; known {
		failure.Cause = fmt.Errorf("%w (%s)", failure.Cause, answer.ErrorCode)
		failure.Remedy = remedy
	} else if status == http.StatusUnauthorized || status == http.StatusForbidden {
		failure.Remedy = checkClient
	}
	return failure
}
