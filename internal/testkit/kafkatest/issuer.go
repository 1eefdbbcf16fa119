package kafkatest

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"regstream/internal/testkit/fixture"
)

const (
	// Audience is the one that a broker with [Issuer.BrokerProperties] wants.
	Audience = "kafka"
	// TokenStart is how every token of an [Issuer] starts.
	TokenStart = "eyJhbGci"
)

// Issuer is an OIDC issuer on loopback, which gives signed tokens for client credentials. Like some real ones, it
// repeats the request in a refusal.
type Issuer struct {
	TokenURL string
	Down     atomic.Bool  // while set, every request for a token gets a 503
	Asked    atomic.Int64 // how many such requests there were

	address string
	key     *ecdsa.PrivateKey
	mutex   sync.Mutex
	secrets map[string]string        // by client
	lives   map[string]time.Duration // of tokens, by client
}

// NewIssuer starts an issuer with no clients, which is stopped with the test.
func NewIssuer(t *testing.T) *Issuer {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	fixture.Must(t, err)
	i := &Issuer{key: key, secrets: map[string]string{}, lives: map[string]time.Duration{}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /token", i.issue)
	routes.HandleFunc("GET /keys", i.listKeys)
	server := httptest.NewUnstartedServer(routes)
	i.address = "http://" + server.Listener.Addr().String()
	i.TokenURL = i.address + "/token"
	server.Start()
	t.Cleanup(server.Close)
	return i
}

// SetSecret adds a client, or replaces its secret.
func (i *Issuer) SetSecret(client, secret string) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.secrets[client] = secret
}

// SetLife says how long a client's tokens last, in place of an hour.
func (i *Issuer) SetLife(client string, life time.Duration) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.lives[client] = life
}

// BrokerProperties has a listener of Apache Kafka check tokens against the issuer's keys.
func (i *Issuer) BrokerProperties(listener string) string {
	const properties = `%[1]ssasl.jaas.config=%[2]sOAuthBearerLoginModule required;
%[1]ssasl.server.callback.handler.class=%[2]sOAuthBearerValidatorCallbackHandler
sasl.oauthbearer.jwks.endpoint.url=%[3]s/keys
sasl.oauthbearer.expected.issuer=%[3]s
sasl.oauthbearer.expected.audience=%[4]s
`
	prefix := "listener.name." + listener + ".oauthbearer."
	return fmt.Sprintf(properties, prefix, "org.apache.kafka.common.security.oauthbearer.", i.address, Audience)
}

var keysProperty = regexp.MustCompile(`jwks\.endpoint\.url=(\S+)`)

// allowingKeys gives the JVM option without which Apache Kafka refuses to fetch the keys that its properties name.
func allowingKeys(properties string) []string {
	match := keysProperty.FindStringSubmatch(properties)
	if match == nil {
		return nil
	}
	return []string{"-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=" + match[1]}
}

func (i *Issuer) issue(w http.ResponseWriter, r *http.Request) {
	i.Asked.Add(1)
	client, given, inHeader := r.BasicAuth()
	if !inHeader {
		client, given = r.FormValue("client_id"), r.FormValue("client_secret")
	}
	i.mutex.Lock()
	secret, known := i.secrets[client]
	life := cmp.Or(i.lives[client], time.Hour)
	i.mutex.Unlock()

	switch {
	case i.Down.Load():
		answer(w, http.StatusServiceUnavailable, object{"message": "down, with " + given})
	case r.FormValue("grant_type") != "client_credentials":
		answer(w, http.StatusBadRequest, object{"error": "unsupported_grant_type"})
	case !known || given != secret:
		answer(w, http.StatusUnauthorized, object{"error": "invalid_client", "error_description": "not " + given})
	default:
		now := time.Now()
		claims := object{
			"iss": i.address, "sub": client, "aud": r.FormValue("audience"),
			"iat": now.Unix(), "exp": now.Add(life).Unix() + 1, "jti": rand.Text(),
		}
		if scope := r.FormValue("scope"); scope != "" { // Apache Kafka refuses an empty one
			claims["scope"] = scope
		}
		answer(w, http.StatusOK, object{
			"access_token": i.sign(claims), "token_type": "Bearer", "expires_in": int(life.Seconds()),
		})
	}
}

type object map[string]any

func answer(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

var base64URL = base64.RawURLEncoding

const coordinateBytes = 32

func (i *Issuer) sign(claims object) string {
	header, _ := json.Marshal(object{"alg": "ES256", "kid": "test", "typ": "JWT"})
	body, _ := json.Marshal(claims)
	signed := base64URL.EncodeToString(header) + "." + base64URL.EncodeToString(body)
	digest := sha256.Sum256([]byte(signed))
	r, s, err := ecdsa.Sign(rand.Reader, i.key, digest[:])
	if err != nil {
		panic(err)
	}
	signature := slices.Concat(r.FillBytes(make([]byte, coordinateBytes)), s.FillBytes(make([]byte, coordinateBytes)))
	return signed + "." + base64URL.EncodeToString(signature)
}

func (i *Issuer) listKeys(w http.ResponseWriter, _ *http.Request) {
	point, _ := i.key.PublicKey.Bytes() // a marker, and then x and y
	answer(w, http.StatusOK, object{"keys": []object{{
		"kty": "EC", "crv": "P-256", "kid": "test", "use": "sig", "alg": "ES256",
		"x": base64URL.EncodeToString(point[1 : 1+coordinateBytes]),
		"y": base64URL.EncodeToString(point[1+coordinateBytes:]),
	}}})
}

// Claim gives a text claim of a token, or "". It does not check the signature.
func Claim(token, name string) string {
	_, rest, _ := strings.Cut(token, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	body, _ := base64URL.DecodeString(encoded)
	var claims object
	_ = json.Unmarshal(body, &claims)
	text, _ := claims[name].(string)
	return text
}
