package events_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/sr"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/kafka/events"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// guarded is a registry with the page's schema, behind TLS and a guard whose refusals repeat the credentials.
type guarded struct {
	config config.Config
	stored sr.SubjectSchema
}

func newGuarded(t *testing.T, allows func(*http.Request) (status int)) guarded {
	t.Helper()
	kafkatest.SkipOnApache(t)
	registry := kafkatest.NewRegistry(t)
	_, version, err := registry.RegisterSchema("pages-value", sr.Schema{Schema: new(schemas.Page).Schema().Text()})
	fixture.Must(t, err)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status := allows(r); status != http.StatusOK {
			_, password, _ := r.BasicAuth()
			http.Error(w, "not "+r.Header.Get("Authorization")+" "+password, status)
			return
		}
		registry.Handler().ServeHTTP(w, r)
	}))
	server.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	server.StartTLS()
	t.Cleanup(server.Close)
	g := guarded{config: config.Default()}
	g.stored, _ = registry.GetSchema("pages-value", version)
	g.config.Brokers = []string{kafkatest.FreeAddress()}
	g.config.Registry.URL = server.URL
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	g.config.Registry.CAFile = fixture.Write(t, "ca.pem", string(authority))
	return g
}

func okIf(allowed bool) int {
	if allowed {
		return http.StatusOK
	}
	return http.StatusUnauthorized
}

func (g guarded) client(t *testing.T) *events.Client {
	t.Helper()
	fixture.Must(t, g.config.Validate())
	client, err := events.New(g.config, slog.New(slog.DiscardHandler))
	fixture.Must(t, err)
	t.Cleanup(client.Close)
	return client
}

func (g guarded) lookUp(ctx context.Context, client *events.Client) error {
	_, err := client.Lookup(ctx, schemas.Ref{Confluent: true, RegistryID: g.stored.ID})
	return err
}

func TestTheRegistrysCredentialsAreRotatedAndNeverShown(t *testing.T) {
	t.Parallel()
	g := newGuarded(t, func(r *http.Request) int {
		_, password, _ := r.BasicAuth()
		return okIf(password == "new-horse" || r.Header.Get("Authorization") == "Bearer new-horse")
	})
	for _, way := range []string{"password", "token"} {
		g := g
		file := fixture.Write(t, way, "old-horse\n")
		if way == "token" {
			g.config.Registry.TokenFile = file
		} else {
			g.config.Registry.Username = "svc"
			g.config.Registry.PasswordFile = file
		}
		client := g.client(t)
		refusal := fmt.Sprint(g.lookUp(t.Context(), client))
		if !strings.Contains(refusal, "401") || !strings.Contains(refusal, " (hidden)") || strings.Contains(refusal, "horse") {
			t.Errorf("Lookup with the old %s gave %q, want a 401 with that hidden", way, refusal)
		}
		fixture.Must(t, os.WriteFile(file, []byte("new-horse\n"), 0o600))
		fixture.Must(t, g.lookUp(t.Context(), client))
	}
}

func TestTheRegistryGetsTheIssuersTokenAndConfluentsHeaders(t *testing.T) {
	t.Parallel()
	var revoked atomic.Pointer[string]
	g := newGuarded(t, func(r *http.Request) int {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		revoked.CompareAndSwap(nil, &token)
		inPool := r.Header.Get("target-sr-cluster") == "lsrc-1" && r.Header.Get("Confluent-Identity-Pool-Id") == "pool-2"
		return okIf(inPool && kafkatest.Claim(token, "scope") == "schemas" && token != *revoked.Load())
	})
	issuer := kafkatest.NewIssuer(t)
	issuer.SetSecret("svc", "right-horse")
	g.config.OAuth = config.OAuth{
		TokenURL: issuer.TokenURL, ClientID: "svc", ClientSecret: "right-horse", Scope: []string{"kafka"},
	}
	g.config.Registry.OAuth = true
	g.config.Registry.OAuthScope = "schemas"
	g.config.Registry.LogicalCluster = "lsrc-1"
	g.config.Registry.IdentityPool = "pool-2"
	client := g.client(t)
	kafkatest.Eventually(t, "a second token", func() bool { return g.lookUp(t.Context(), client) == nil })
}

func TestTheRegistrysClientCertificateIsRotated(t *testing.T) {
	t.Parallel()
	g := newGuarded(t, func(r *http.Request) int {
		return okIf(slices.ContainsFunc(r.TLS.PeerCertificates, func(c *x509.Certificate) bool {
			return c.Subject.CommonName == "new"
		}))
	})
	certificate, key := kafkatest.SelfSigned(t, "old")
	both := fixture.Write(t, "client.pem", certificate+key)
	g.config.Registry.CertFile = both
	g.config.Registry.KeyFile = both
	client := g.client(t)
	if err := g.lookUp(t.Context(), client); err == nil {
		t.Error("Lookup with the old certificate gave no error")
	}
	certificate, key = kafkatest.SelfSigned(t, "new")
	fixture.Must(t, os.WriteFile(both, []byte(certificate+key), 0o600))
	fixture.Must(t, g.lookUp(t.Context(), client))
}

func TestASchemaIsFoundByTheHeader(t *testing.T) {
	t.Parallel()
	var isOld atomic.Bool
	g := newGuarded(t, func(r *http.Request) int {
		if isOld.Load() && strings.Contains(r.URL.Path, "/guids/") {
			return http.StatusNotFound
		}
		return http.StatusOK
	})
	page := &schemas.Page{DocumentID: "notice", PageNumber: 1}
	framed, err := schemas.Encoder{RegistryIDs: map[*schemas.Schema]int{page.Schema(): g.stored.ID}}.Encode(page)
	fixture.Must(t, err)
	own, err := schemas.Encoder{}.Encode(page)
	fixture.Must(t, err)
	byID, body := framed[:5], framed[5:]
	byGUID, err := hex.DecodeString("01" + strings.ReplaceAll(g.stored.GUID, "-", ""))
	fixture.Must(t, err)
	read := func(header, value []byte) string {
		record := consumer.Record{Value: value, Headers: []schemas.Header{{Key: "__value_schema_id", Value: header}}}
		got := new(schemas.Page)
		err := g.client(t).DecodeInto(t.Context(), schemas.Framed(record.Value, record.Headers), got)
		if events.IsBadRecord(err) {
			return err.Error()
		}
		fixture.Must(t, err)
		return got.DocumentID
	}
	for name, c := range map[string]struct {
		header, value []byte
		want          string
	}{
		"a GUID":             {byGUID, body, "notice"},
		"an id":              {byID, body, "notice"},
		"an id in both":      {byID, framed, "notice"},
		"our own framing":    {byGUID, own, "notice"},
		"JSON":               {byGUID, []byte(`{"document_id": "notice", "page_number": 1, "text": ""}`), "notice"},
		"a short header":     {byGUID[:9], body, "is not a JSON object"},
		"a GUID not in use":  {append([]byte{1}, make([]byte, 16)...), body, "schema GUID 00000000-0000-0000-0000-000000000000"},
		"a body that is cut": {byGUID, body[:3], "damaged Avro"},
	} {
		if got := read(c.header, c.value); !strings.Contains(got, c.want) {
			t.Errorf("%s gave %q, want %q", name, got, c.want)
		}
	}
	isOld.Store(true)
	if got := read(byGUID, body); !strings.Contains(got, "too old") {
		t.Errorf("a registry with no GUIDs gave %q, want a fault of the record", got)
	}
}
