package signin

import (
	"io"
	"log/slog"
	"net/http"
	"strings"

	"regstream/config"
)

// longestRefusal is how much is read of an answer that is an error.
const longestRefusal = 64 << 10

// Registry signs in to a schema registry. Give each request to Authorize, and send it with the Registry as its
// transport. They are two steps so that a redirect to another host carries no credentials.
type Registry struct {
	settings  config.Registry
	transport *httpTransport
	account   account
	token     func() config.Secret
	tokens    *tokens // nil unless registry.oauth is set
}

// NewRegistry reads the files that the settings name, and asks no server yet.
func NewRegistry(cfg config.Config, log *slog.Logger) (*Registry, error) {
	s := cfg.Registry
	files := config.TLS{CAFile: s.CAFile, CertFile: s.CertFile, KeyFile: s.KeyFile}
	certificates, err := newCertificates("registry", files, log)
	if err != nil {
		return nil, err
	}
	r := &Registry{settings: s, transport: &httpTransport{certificates: certificates}, token: s.Token.Follow(s.TokenFile)}
	if r.account, err = newAccount("registry", s.Username, s.UsernameFile, s.Password, s.PasswordFile); err != nil {
		return nil, err
	}
	if s.OAuth {
		issuer := cfg.OAuth
		if s.OAuthScope != "" {
			issuer.Scope = strings.Fields(s.OAuthScope)
		}
		r.tokens, err = oidcTokens(issuer, log)
	}
	return r, err
}

// Authorize adds the credentials to a request. An error is a *[TokenError].
func (r *Registry) Authorize(request *http.Request) (err error) {
	if user := r.account.user(); user != "" {
		request.SetBasicAuth(string(user), string(r.account.password()))
	}
	token := r.token()
	if r.tokens != nil {
		if token, err = r.tokens.get(request.Context()); err != nil {
			return err
		}
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+string(token))
	}
	if r.settings.LogicalCluster != "" {
		request.Header.Set("Target-SR-Cluster", r.settings.LogicalCluster)
	}
	if r.settings.IdentityPool != "" {
		request.Header.Set("Confluent-Identity-Pool-Id", r.settings.IdentityPool)
	}
	return nil
}

// RoundTrip sends a request. It takes the credentials out of an answer that is an error, since that will be logged.
func (r *Registry) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.transport.RoundTrip(request)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	_, sent, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	_, password, _ := request.BasicAuth()
	if r.tokens != nil && response.StatusCode == http.StatusUnauthorized {
		r.tokens.refused(config.Secret(sent))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, longestRefusal))
	if err != nil {
		return nil, err
	}
	hidden := hide(string(body), config.Secret(sent), config.Secret(password))
	response.Body = io.NopCloser(strings.NewReader(hidden))
	response.ContentLength = int64(len(hidden))
	return response, nil
}

// Remedy says which settings to look at when the registry denies access.
func (r *Registry) Remedy() string {
	const cloud = "; Confluent Cloud also needs registry.logical_cluster and registry.identity_pool"
	switch {
	case r.tokens != nil:
		return "check that the registry trusts the issuer, and the token's scope and audience" + cloud
	case r.token() != "":
		return "check registry.token" + cloud
	case r.account.user() != "":
		return "check registry.username and the password, and that user's rights"
	}
	return "set registry.username, registry.token, registry.oauth or registry.cert_file"
}
