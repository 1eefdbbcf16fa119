package signin

import (
	"crypto/tls"
	"net/http"
	"sync"
)

// httpTransport makes each request with the certificates that the files hold now.
type httpTransport struct {
	certificates *certificates

	mutex    sync.Mutex
	settings *tls.Config // that pool was made with
	pool     *http.Transport
}

func (t *httpTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	return t.current().RoundTrip(request)
}

func (t *httpTransport) current() *http.Transport {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if settings := t.certificates.current(); settings != t.settings {
		if t.pool != nil {
			t.pool.CloseIdleConnections()
		}
		t.settings = settings
		t.pool = http.DefaultTransport.(*http.Transport).Clone()
		t.pool.TLSClientConfig = settings.Clone()
	}
	return t.pool
}
