package fetch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"regstream/config"
	"regstream/internal/testkit/fixture"
)

// fake is a network that opens no socket. It answers each request on a pipe.
type fake struct {
	names  map[string]string // a host's addresses
	answer func(*http.Request) string
	proxy  *url.URL

	mutex  sync.Mutex
	dialed []string
}

func (f *fake) client(change func(*config.Config)) *Client {
	cfg := config.Default()
	cfg.Fetch.Interval = 0
	change(&cfg)
	proxy := func(*http.Request) (*url.URL, error) { return f.proxy, nil }
	return newClient(cfg, network{lookUp: f.lookUp, dial: f.dial, proxy: proxy}, nil)
}

func (f *fake) lookUp(_ context.Context, _, host string) (found []netip.Addr, _ error) {
	for address := range strings.FieldsSeq(f.names[host]) {
		found = append(found, netip.MustParseAddr(address))
	}
	return found, nil
}

func (f *fake) dial(_ context.Context, _, address string) (net.Conn, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.dialed = append(f.dialed, address)
	ours, theirs := net.Pipe()
	go func() {
		defer theirs.Close()
		if request, err := http.ReadRequest(bufio.NewReader(theirs)); err == nil {
			_, _ = fmt.Fprint(theirs, "HTTP/1.0 "+f.answer(request))
		}
	}()
	return ours, nil
}

const (
	public = "203.0.113.7"
	ok     = "200 OK\r\n\r\nbody"
)

func redirects(r *http.Request) string {
	if to := r.URL.Query().Get("to"); to != "" {
		return "302 Found\r\nLocation: " + to + "\r\n\r\n"
	}
	return ok
}

func TestPrivateAddressesAreRefusedDirectlyByNameAndByRedirect(t *testing.T) {
	const private = `127.0.0.1 127.8.8.8 10.0.0.8 172.16.0.1 192.168.1.1 169.254.0.9 100.64.0.1 0.0.0.0 224.0.0.1
		::1 :: fd00::1 fe80::1 ::ffff:10.0.0.8 64:ff9b::a00:8 2002:a00:8::`
	for address := range strings.FieldsSeq(private) {
		names := map[string]string{"site.test": public, "inner.test": address, "both.test": public + " " + address}
		f := &fake{names: names, answer: redirects}
		literal := "http://" + net.JoinHostPort(address, "80")
		for _, target := range []string{
			literal, "http://inner.test", "http://both.test",
			"http://site.test/?to=" + literal, "http://site.test/?to=//inner.test",
		} {
			_, err := f.client(func(*config.Config) {}).Get(t.Context(), target, Validators{})
			if !errors.Is(err, ErrPrivate) {
				t.Errorf("Get(%s) at %s gave %v, want ErrPrivate", target, address, err)
			}
		}
		if !slices.Equal(f.dialed, []string{public + ":80", public + ":80"}) {
			t.Errorf("%s: dialed %v, want only the two public sites", address, f.dialed)
		}
	}
}

func TestAnAllowanceCoversOnlyWhatItNames(t *testing.T) {
	for allow, want := range map[string]bool{
		"inner.test": true, "INNER.test:80": true, "10.0.0.8": true, "10.0.0.0/24": true,
		"inner.test:81": false, "10.0.1.0/24": false, "site.test": false,
	} {
		f := &fake{names: map[string]string{"site.test": public, "inner.test": "10.0.0.8"}, answer: redirects}
		client := f.client(func(c *config.Config) { c.Fetch.Allow = []string{allow} })
		_, err := client.Get(t.Context(), "http://site.test/?to=//inner.test", Validators{})
		if (err == nil) != want {
			t.Errorf("allowing %s, Get gave %v, want success to be %t", allow, err, want)
		}
	}
}

func TestAProxyMayBePrivateButNotWhatIsAskedOfIt(t *testing.T) {
	f := &fake{
		names:  map[string]string{"site.test": public, "inner.test": "10.0.0.8"},
		answer: redirects,
		proxy:  &url.URL{Scheme: "http", Host: "10.0.0.1:3128"},
	}
	_, err := f.client(func(*config.Config) {}).Get(t.Context(), "http://site.test/?to=//inner.test", Validators{})
	if !errors.Is(err, ErrPrivate) || !slices.Equal(f.dialed, []string{"10.0.0.1:3128"}) {
		t.Errorf("Get gave %v after dialling %v, want ErrPrivate after the proxy alone", err, f.dialed)
	}
}

func TestBadAnswers(t *testing.T) {
	for answer, want := range map[string]string{
		"200 OK\r\n\r\n" + strings.Repeat("x", 101): "more than the limit of 100 bytes",
		"200 OK\r\nContent-Length: 999\r\n\r\n":     "more than the limit of 100 bytes",
		"200 OK\r\nContent-Length: 9\r\n\r\nhalf":   "broke off",
		"302 Found\r\nLocation: /\r\n\r\n":          "more than 10 redirects",
		"302 Found\r\nLocation: file:///x\r\n\r\n":  "unsupported protocol scheme",
		"304 Not Modified\r\n\r\n":                  "answered 304",
	} {
		f := &fake{answer: func(*http.Request) string { return answer }}
		client := f.client(func(c *config.Config) { c.Files.MaxBytes = 100 })
		_, err := client.Get(t.Context(), "http://"+public, Validators{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Get gave %v for %.40q, want %s", err, answer, want)
		}
	}
}

func TestEachHostIsPacedAndMayAskForAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &fake{names: map[string]string{"a.test": public, "b.test": public}, answer: func(r *http.Request) string {
			if r.URL.Path == "/busy" {
				return "503 Busy\r\nRetry-After: 120\r\n\r\n"
			}
			return ok
		}}
		client := f.client(func(c *config.Config) { c.Fetch.Interval = 2 * time.Second })
		start := time.Now()
		get := func(address string) error {
			_, err := client.Get(t.Context(), "http://"+address, Validators{})
			return err
		}
		fixture.Must(t, errors.Join(get("a.test"), get("b.test"), get("a.test"), get("a.test")))
		if took := time.Since(start); took != 4*time.Second {
			t.Errorf("three requests to one host took %s of the simulated time, want 4s", took)
		}
		for _, address := range []string{"a.test/busy", "a.test"} {
			if err := get(address); !errors.As(err, new(PausedError)) {
				t.Errorf("Get(%s) gave %v, want a PausedError", address, err)
			}
		}
		fixture.Must(t, get("b.test"))
		if len(f.dialed) != 6 {
			t.Errorf("dialled %v, want six connections and none during the pause", f.dialed)
		}
		time.Sleep(2 * time.Minute)
		fixture.Must(t, get("a.test"))
	})
}
