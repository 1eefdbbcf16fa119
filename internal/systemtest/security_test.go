package systemtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
)

// selfSigned makes a certificate for the tests' broker address, and returns it and its key in PEM.
func selfSigned(t *testing.T, name string) (certificate, key string) {
	t.Helper()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	fixture.Must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 2)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	fixture.Must(t, err)
	packed, err := x509.MarshalPKCS8PrivateKey(private)
	fixture.Must(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: packed}))
}

func TestSecuredListeners(t *testing.T) {
	if !kafkatest.IsApache() {
		t.Skip("needs Apache Kafka: make test-kafka")
	}
	const password = "correct-horse"
	brokerCert, brokerKey := selfSigned(t, "broker")
	clientCert, clientKey := selfSigned(t, "client")
	ca, client, key := fixture.Write(t, "ca.pem", brokerCert), fixture.Write(t, "client.pem", clientCert), fixture.Write(t, "client.key", clientKey)
	tls, mutual, plain, scram := kafkatest.FreeAddress(), kafkatest.FreeAddress(), kafkatest.FreeAddress(), kafkatest.FreeAddress()
	broker, err := kafkatest.Start(fmt.Sprintf(`ssl.keystore.type=PEM
ssl.keystore.location=%s
ssl.truststore.type=PEM
ssl.truststore.location=%s
listener.name.ssl_mutual.ssl.client.auth=required
listener.name.sasl_plaintext.sasl.enabled.mechanisms=PLAIN
listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_svc="%s";
listener.name.sasl_ssl.sasl.enabled.mechanisms=SCRAM-SHA-256,SCRAM-SHA-512
listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;`,
		fixture.Write(t, "broker.pem", brokerKey+brokerCert), client, password),
		"SSL://"+tls, "SSL_MUTUAL://"+mutual, "SASL_PLAINTEXT://"+plain, "SASL_SSL://"+scram)
	fixture.Must(t, err)
	t.Cleanup(broker.Close)
	for _, mechanism := range []kadm.ScramMechanism{kadm.ScramSha256, kadm.ScramSha512} {
		altered, err := kafkatest.On(t, broker).Admin.AlterUserSCRAMs(t.Context(), nil, []kadm.UpsertSCRAM{{User: "svc", Mechanism: mechanism, Iterations: 4096, Password: password}})
		fixture.Must(t, err)
		fixture.Must(t, altered.Error())
	}

	variables := func(settings string) []string {
		return strings.Fields(strings.ReplaceAll(" "+settings, " ", " REGSTREAM_"))
	}
	trust, user := " TLS_CA_FILE="+ca, " SASL_USERNAME=svc SASL_PASSWORD="+password
	for name, c := range map[string]struct{ right, wrong, refusal string }{
		"TLS":           {"BROKERS=" + tls + trust, "TLS_CA_FILE=" + client, "certificate signed by unknown authority"},
		"mutual TLS":    {"BROKERS=" + mutual + trust + " TLS_CERT_FILE=" + client + " TLS_KEY_FILE=" + key, "TLS_CERT_FILE= TLS_KEY_FILE= CONNECT_TIMEOUT=2s", "check the tls and sasl settings"},
		"PLAIN":         {"BROKERS=" + plain + user + " SASL_MECHANISM=plain", "SASL_PASSWORD=wrong-horse", "SASL Authentication"},
		"SCRAM-SHA-256": {"BROKERS=" + scram + trust + user + " SASL_MECHANISM=scram-sha-256", "SASL_PASSWORD=wrong-horse", "SASL Authentication"},
		"SCRAM-SHA-512": {"BROKERS=" + scram + trust + user + " SASL_MECHANISM=SCRAM-SHA-512", "SASL_USERNAME=nobody", "SASL Authentication"},
	} {
		t.Run(name, func(t *testing.T) {
			s := kafkatest.On(t, broker)
			sh := newShell(t, &s.Config).with(variables(c.right)...)
			sh.fed(duty).run(0, "publish", "--id=piped", "-")
			service := sh.start("run", "--log-level=debug")
			s.AwaitNoLag()
			service.stop(t)
			wantText(t, tailAll(sh, s, s.Config.Topics.Snippets), "suspicious transaction")

			_, refusal := sh.with(variables(c.wrong)...).fed(duty).run(1, "publish", "--id=piped", "-")
			wantText(t, refusal, c.refusal)
			if settings, _ := sh.run(0, "config"); strings.Contains(settings+refusal+service.stderr.String(), "horse") {
				t.Error("a password was printed")
			}
		})
	}
}
