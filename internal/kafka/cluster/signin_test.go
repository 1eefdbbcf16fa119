package cluster_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"regstream/config"
	"regstream/internal/kafka/cluster"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// takeTokens has a broker take OAUTHBEARER, and judge the fields of each first message. A refusal repeats the message.
func takeTokens(broker *kfake.Cluster, accepts func(fields map[string]string) bool) {
	broker.ControlKey(kmsg.SASLHandshake.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		response := request.ResponseKind().(*kmsg.SASLHandshakeResponse)
		if request.(*kmsg.SASLHandshakeRequest).Mechanism != "OAUTHBEARER" {
			response.ErrorCode = kerr.UnsupportedSaslMechanism.Code
		}
		return response, nil, true
	})
	broker.ControlKey(kmsg.SASLAuthenticate.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		message := string(request.(*kmsg.SASLAuthenticateRequest).SASLAuthBytes)
		fields := map[string]string{}
		for field := range strings.SplitSeq(message, "\x01") {
			name, value, _ := strings.Cut(field, "=")
			fields[name] = strings.TrimPrefix(value, "Bearer ")
		}
		response := request.ResponseKind().(*kmsg.SASLAuthenticateResponse)
		if !accepts(fields) {
			response.ErrorCode = kerr.SaslAuthenticationFailed.Code
			response.ErrorMessage = new("not " + message)
		}
		return response, nil, true
	})
}

func withIssuer(t *testing.T, cfg *config.Config) *kafkatest.Issuer {
	t.Helper()
	issuer := kafkatest.NewIssuer(t)
	issuer.SetSecret("svc", "right-horse")
	cfg.SASL.Mechanism = "oauthbearer"
	cfg.OAuth = config.OAuth{TokenURL: issuer.TokenURL, ClientID: "svc", ClientSecret: "right-horse"}
	return issuer
}

func wantRefusal(t *testing.T, cfg config.Config, wants ...string) {
	t.Helper()
	text := fmt.Sprint(open(t, cfg).Await(t.Context()))
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("Await gave %q, want %q in it", text, want)
		}
	}
	if strings.Contains(text, "horse") || strings.Contains(text, kafkatest.TokenStart) {
		t.Errorf("Await gave a secret: %s", text)
	}
}

// reconnect signs in anew.
func reconnect(t *testing.T, c *cluster.Cluster) error {
	t.Helper()
	c.Refresh()
	return c.Await(t.Context())
}

func TestOAuthBearerSendsTheTokenAndTheExtensions(t *testing.T) {
	t.Parallel()
	broker, cfg := startFake(t, kfake.NumBrokers(1))
	issuer := withIssuer(t, &cfg)
	cfg.OAuth.Scope = []string{"read", "write"}
	cfg.OAuth.Extensions = []string{"logicalCluster=lkc-1", "identityPoolId=pool-2"}
	takeTokens(broker, func(fields map[string]string) bool {
		hasExtensions := fields["logicalCluster"] == "lkc-1" && fields["identityPoolId"] == "pool-2"
		return hasExtensions && kafkatest.Claim(fields["auth"], "scope") == "read write"
	})
	c := open(t, cfg)
	for range 3 {
		fixture.Must(t, reconnect(t, c))
	}
	if asked := issuer.Asked.Load(); asked != 1 {
		t.Errorf("three connections asked for %d tokens, want 1", asked)
	}

	cfg.OAuth.Extensions = nil
	wantRefusal(t, cfg, "SASL Authentication", "oauth.extensions")
	cfg.OAuth.ClientSecret = "wrong-horse"
	wantRefusal(t, cfg, "401 (invalid_client)", "check oauth.client_id")
	issuer.Down.Store(true)
	cfg.ConnectTimeout = 300 * time.Millisecond
	wantRefusal(t, cfg, "connect_timeout")
}

func TestARefusedTokenIsReplaced(t *testing.T) {
	t.Parallel()
	broker, cfg := startFake(t, kfake.NumBrokers(1))
	withIssuer(t, &cfg)
	revoked := ""
	takeTokens(broker, func(fields map[string]string) bool {
		if revoked == "" {
			revoked = fields["auth"]
		}
		return fields["auth"] != revoked
	})
	c := open(t, cfg)
	kafkatest.Eventually(t, "a second token", func() bool { return reconnect(t, c) == nil })
}

func TestARotatedUserAndPasswordAreTakenUp(t *testing.T) {
	t.Parallel()
	_, cfg := startFake(t, kfake.NumBrokers(1), kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-512", "new", "new-horse"))
	cfg.SASL = config.SASL{
		Mechanism:    "scram-sha-512",
		UsernameFile: fixture.Write(t, "user", "old\n"),
		PasswordFile: fixture.Write(t, "password", "old-horse\n"),
	}
	cfg.ConnectTimeout = time.Second // kfake just hangs up on a wrong user
	c := open(t, cfg)
	if err := c.Await(t.Context()); err == nil {
		t.Fatal("Await with the old user gave no error")
	}
	rewrite(t, cfg.SASL.UsernameFile, "new\n")
	rewrite(t, cfg.SASL.PasswordFile, "new-horse\n")
	kafkatest.Eventually(t, "the new user", func() bool { return reconnect(t, c) == nil })
	rewrite(t, cfg.SASL.PasswordFile, "")
	kafkatest.Eventually(t, "the last password, while its file is empty", func() bool { return reconnect(t, c) == nil })
}

func rewrite(t *testing.T, path, text string) {
	t.Helper()
	fixture.Must(t, os.WriteFile(path, []byte(text), 0o600))
}

// serverTLS gives a server's settings, and its certificate in PEM.
func serverTLS(t *testing.T) (*tls.Config, string) {
	t.Helper()
	certificate, key := kafkatest.SelfSigned(t, "broker")
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	fixture.Must(t, err)
	return &tls.Config{Certificates: []tls.Certificate{pair}}, certificate
}

func TestRotatedCertificatesAreTakenUp(t *testing.T) {
	t.Parallel()
	server, authority := serverTLS(t)
	oldCertificate, oldKey := kafkatest.SelfSigned(t, "old")
	newCertificate, newKey := kafkatest.SelfSigned(t, "new")
	names := make(chan string, 100)
	server.ClientAuth = tls.RequireAnyClientCert
	server.VerifyPeerCertificate = func(chain [][]byte, _ [][]*x509.Certificate) error {
		certificate, err := x509.ParseCertificate(chain[0])
		if err == nil {
			names <- certificate.Subject.CommonName
		}
		return err
	}
	_, cfg := startFake(t, kfake.NumBrokers(1), kfake.TLS(server))
	cfg.TLS = config.TLS{
		CAFile:   fixture.Write(t, "ca.pem", oldCertificate),
		CertFile: fixture.Write(t, "client.pem", oldCertificate),
		KeyFile:  fixture.Write(t, "client.key", oldKey),
	}
	wantRefusal(t, cfg, "unknown authority", "tls.ca_file")
	c := open(t, cfg)
	for _, step := range []struct{ file, text, want string }{
		{cfg.TLS.CAFile, authority, "old"},
		{cfg.TLS.CertFile, newCertificate, "old"}, // its key is not there yet
		{cfg.TLS.KeyFile, newKey, "new"},
	} {
		rewrite(t, step.file, step.text)
		fixture.Must(t, reconnect(t, c))
		got := <-names
		for len(names) > 0 {
			got = <-names
		}
		if got != step.want {
			t.Errorf("after a new %s, the broker saw %s, want %s", filepath.Base(step.file), got, step.want)
		}
	}
}

// isolateAWS leaves the process only made-up credentials, and keeps it from asking any server for others.
func isolateAWS(t *testing.T, secret string) {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", fixture.Write(t, "config", ""))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", fixture.Write(t, "credentials", ""))
	t.Setenv("AWS_ACCESS_KEY_ID", "MADEUPKEYID")
	t.Setenv("AWS_SECRET_ACCESS_KEY", secret)
}

// isSignedForMSK checks a token by AWS's description of Signature Version 4, with none of AWS's code.
func isSignedForMSK(token, region, secret string) bool {
	decoded, _ := base64.RawURLEncoding.DecodeString(token)
	signed, err := url.Parse(string(decoded))
	if err != nil {
		return false
	}
	query := signed.Query()
	signature, date := query.Get("X-Amz-Signature"), query.Get("X-Amz-Date")
	query.Del("X-Amz-Signature")
	query.Del("User-Agent")
	request := fmt.Sprintf("GET\n/\n%s\nhost:kafka.%s.amazonaws.com\n\nhost\n%x", query.Encode(), region, sha256.Sum256(nil))
	day, _, _ := strings.Cut(date, "T")
	scope := []string{day, region, "kafka-cluster", "aws4_request"}
	text := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", date, strings.Join(scope, "/"), sha256.Sum256([]byte(request)))
	key := []byte("AWS4" + secret)
	for _, part := range append(scope, text) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return query.Get("Action") == "kafka-cluster:Connect" && hex.EncodeToString(key) == signature
}

func TestMSKIAMSignsWithTheAWSCredentials(t *testing.T) {
	isolateAWS(t, "right-horse")
	server, authority := serverTLS(t)
	broker, cfg := startFake(t, kfake.NumBrokers(1), kfake.TLS(server))
	takeTokens(broker, func(fields map[string]string) bool {
		return isSignedForMSK(fields["auth"], "eu-west-1", "right-horse")
	})
	cfg.SASL = config.SASL{Mechanism: "aws-msk-iam", AWSRegion: "eu-west-1"}
	wantRefusal(t, cfg, "tls.ca_file") // it uses TLS unasked
	cfg.TLS.CAFile = fixture.Write(t, "ca.pem", authority)
	fixture.Must(t, open(t, cfg).Await(t.Context()))

	isolateAWS(t, "wrong-horse")
	wantRefusal(t, cfg, "Bearer (hidden)", "kafka-cluster:Connect")
}
