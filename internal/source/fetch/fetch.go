// Package fetch downloads politely, and refuses to be led to a private address.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/internal/telemetry/tracing"
)

const mostRedirects = 10

// Errors of downloads that went too far.
var (
	ErrRedirects = fmt.Errorf("more than %d redirects", mostRedirects)
	ErrTooLarge  = errors.New("is more than the limit")
)

// Client is safe for concurrent use.
type Client struct {
	settings   config.Fetch
	maxBytes   config.Bytes
	guard      *guard
	pace       *pace
	client     *http.Client
	isNarrowed bool // its limits are not those of the settings
}

// New returns a client that may also reach the private addresses in allowed, besides those of the settings.
func New(cfg config.Config, allowed ...string) *Client {
	dialer := &net.Dialer{Timeout: 30 * time.Second}
	outside := network{
		lookUp: net.DefaultResolver.LookupNetIP,
		dial:   dialer.DialContext,
		proxy:  http.ProxyFromEnvironment,
	}
	return newClient(cfg, outside, allowed)
}

func newClient(cfg config.Config, n network, allowed []string) *Client {
	c := &Client{
		settings: cfg.Fetch,
		maxBytes: cfg.Files.MaxBytes,
		guard:    newGuard(n, slices.Concat(allowed, cfg.Fetch.Allow)),
		pace:     newPace(cfg.Fetch.Interval),
	}
	c.client = &http.Client{Transport: c.guard, CheckRedirect: c.beforeRedirect}
	return c
}

func (c *Client) beforeRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > mostRedirects {
		return ErrRedirects
	}
	return c.pace.wait(next.Context(), Address(next.URL))
}

// Within gives a client for small files, which shares this one's guard, pace and connections.
func (c *Client) Within(maxBytes config.Bytes, timeout time.Duration) *Client {
	narrowed := *c
	narrowed.maxBytes = min(c.maxBytes, maxBytes)
	narrowed.settings.Timeout = min(c.settings.Timeout, timeout)
	narrowed.isNarrowed = true
	return &narrowed
}

// named is the end of a message about a limit.
func (c *Client) named(setting string) string {
	if c.isNarrowed {
		return ""
	}
	return " (" + setting + ")"
}

// Close drops the idle connections.
func (c *Client) Close() { c.guard.close() }

// Validators say which version of a resource we have.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
}

// Response is a whole download, or with Unchanged set, word that we have the latest.
type Response struct {
	Validators
	Unchanged   bool
	URL         *url.URL // after redirects
	ContentType string
	Body        []byte
}

// StatusError is an answer other than success.
type StatusError struct{ Code int }

func (e StatusError) Error() string {
	text := fmt.Sprintf("the server answered %d %s", e.Code, http.StatusText(e.Code))
	if e.Code == http.StatusForbidden {
		return text + "; some want a contact address in fetch.user_agent"
	}
	return text
}

// IsMissing reports whether the server said that it has no such thing.
func IsMissing(err error) bool {
	return errors.Is(err, StatusError{http.StatusNotFound}) || errors.Is(err, StatusError{http.StatusGone})
}

// Get waits for the host's turn, and downloads a resource unless it is still the version that we have.
func (c *Client) Get(ctx context.Context, address string, have Validators) (_ *Response, err error) {
	target, err := ParseURL(address)
	if err != nil {
		return nil, err
	}
	if err := c.pace.wait(ctx, Address(target)); err != nil {
		return nil, err
	}
	ctx, span := otel.Tracer("regstream/fetch").Start(ctx, "download",
		trace.WithSpanKind(trace.SpanKindClient),
		trace.WithAttributes(
			attribute.String("http.request.method", http.MethodGet),
			attribute.String("server.address", target.Hostname()),
			attribute.String("url.path", target.Path),
		))
	defer func() { tracing.End(span, err) }()
	tooSlow := fmt.Errorf("the download took over %s%s", c.settings.Timeout, c.named("fetch.timeout"))
	ctx, cancel := context.WithTimeoutCause(ctx, c.settings.Timeout, tooSlow)
	defer cancel()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	headers := map[string]string{
		"User-Agent":        c.settings.UserAgent,
		"Accept":            "*/*",
		"Accept-Language":   "en",
		"If-None-Match":     have.ETag,
		"If-Modified-Since": have.LastModified,
	}
	for name, value := range headers {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	answer, err := c.client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, failed.Err // the caller names the URL
	}
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	span.SetAttributes(attribute.Int("http.response.status_code", answer.StatusCode))
	return c.read(answer, have)
}

func (c *Client) read(answer *http.Response, have Validators) (*Response, error) {
	got := &Response{URL: answer.Request.URL, ContentType: answer.Header.Get("Content-Type")}
	code := answer.StatusCode
	switch {
	case code == http.StatusNotModified && have != Validators{}:
		got.Validators = have
		got.Unchanged = true
		return got, nil
	case code != http.StatusOK && code != http.StatusNonAuthoritativeInfo:
		if until, ok := retryAfter(answer); ok {
			c.pace.pause(Address(got.URL), until)
			return nil, fmt.Errorf("%w: %w", StatusError{code}, PausedError{until})
		}
		return nil, StatusError{code}
	}
	got.Validators = Validators{ETag: answer.Header.Get("ETag"), LastModified: answer.Header.Get("Last-Modified")}
	tooLarge := fmt.Errorf("%w of %s%s", ErrTooLarge, c.maxBytes, c.named("files.max_bytes"))
	if answer.ContentLength > int64(c.maxBytes) {
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(answer.Body, int64(c.maxBytes)+1))
	if err != nil {
		return nil, fmt.Errorf("the download broke off: %w", err)
	}
	if len(body) > int(c.maxBytes) {
		return nil, tooLarge
	}
	got.Body = body
	return got, nil
}

// ParseURL accepts only http and https.
func ParseURL(address string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "" {
		return nil, errors.New("is not an http or https URL")
	}
	parsed.RawQuery = strings.ReplaceAll(parsed.RawQuery, " ", "%20") // as a browser does
	return parsed, nil
}

// Public is a URL without its user and password.
func Public(address *url.URL) string {
	public := *address
	public.User = nil
	return public.String()
}

// Address is a URL's host and port.
func Address(address *url.URL) string {
	port := address.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[address.Scheme]
	}
	return net.JoinHostPort(strings.ToLower(address.Hostname()), port)
}
