package systemtest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// plainListener gives the broker's properties for SASL/PLAIN. Each of the users is written as user_NAME="PASSWORD".
func plainListener(users string) string {
	return `listener.name.sasl_plaintext.sasl.enabled.mechanisms=PLAIN
listener.name.sasl_plaintext.plain.sasl.jaas.config=\
  org.apache.kafka.common.security.plain.PlainLoginModule required ` + users + ";"
}

const securedProperties = `ssl.keystore.type=PEM
ssl.keystore.location=%s
ssl.truststore.type=PEM
ssl.truststore.location=%s
listener.name.ssl_mutual.ssl.client.auth=required
listener.name.sasl_ssl.sasl.enabled.mechanisms=SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER
listener.name.sasl_ssl.oauthbearer.connections.max.reauth.ms=%d
listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
`

const password = "correct-horse"

// secured is a broker with a listener of each kind, and the user svc.
type secured struct {
	broker                    *kafkatest.Broker
	issuer                    *kafkatest.Issuer
	tls, mutual, plain, scram string // addresses
	ca, clientCert, clientKey string // files
}

func startSecured(t *testing.T) secured {
	t.Helper()
	brokerCert, brokerKey := kafkatest.SelfSigned(t, "broker")
	clientCert, clientKey := kafkatest.SelfSigned(t, "client")
	s := secured{
		issuer:     kafkatest.NewIssuer(t),
		tls:        kafkatest.FreeAddress(),
		mutual:     kafkatest.FreeAddress(),
		plain:      kafkatest.FreeAddress(),
		scram:      kafkatest.FreeAddress(),
		ca:         fixture.Write(t, "ca.pem", brokerCert),
		clientCert: fixture.Write(t, "client.pem", clientCert),
		clientKey:  fixture.Write(t, "client.key", clientKey),
	}
	keystore := fixture.Write(t, "broker.pem", brokerKey+brokerCert)
	properties := fmt.Sprintf(securedProperties, keystore, s.clientCert, sessionLife.Milliseconds()) +
		s.issuer.BrokerProperties("sasl_ssl") + plainListener(`user_svc="`+password+`"`)
	var err error
	s.broker, err = kafkatest.Start(properties,
		"SSL://"+s.tls, "SSL_MUTUAL://"+s.mutual, "SASL_PLAINTEXT://"+s.plain, "SASL_SSL://"+s.scram)
	fixture.Must(t, err)
	t.Cleanup(s.broker.Close)
	admin := kafkatest.On(t, s.broker).Admin
	for _, mechanism := range []kadm.ScramMechanism{kadm.ScramSha256, kadm.ScramSha512} {
		user := kadm.UpsertSCRAM{User: "svc", Mechanism: mechanism, Iterations: 4096, Password: password}
		altered, err := admin.AlterUserSCRAMs(t.Context(), nil, []kadm.UpsertSCRAM{user})
		fixture.Must(t, err)
		fixture.Must(t, altered.Error())
	}
	return s
}

// variables makes NAME=value pairs, with spaces between them, into regstream's variables.
func variables(settings string) []string {
	return strings.Fields(strings.ReplaceAll(" "+settings, " ", " REGSTREAM_"))
}

func TestSecuredListeners(t *testing.T) {
	kafkatest.NeedApache(t)
	t.Parallel()
	b := startSecured(t)
	b.issuer.SetSecret("svc", password)
	t.Run("renewal", func(t *testing.T) { testSessionsAreRenewedWithNoRebalance(t, b) })
	trust := " TLS_CA_FILE=" + b.ca
	user := " SASL_USERNAME=svc SASL_PASSWORD=" + password
	for name, c := range map[string]struct{ right, wrong, refusal string }{
		"TLS": {
			right:   "BROKERS=" + b.tls + trust,
			wrong:   "TLS_CA_FILE=" + b.clientCert,
			refusal: "certificate signed by unknown authority",
		},
		"mutual TLS": {
			right:   "BROKERS=" + b.mutual + trust + " TLS_CERT_FILE=" + b.clientCert + " TLS_KEY_FILE=" + b.clientKey,
			wrong:   "TLS_CERT_FILE= TLS_KEY_FILE= CONNECT_TIMEOUT=2s",
			refusal: "check the tls and sasl settings",
		},
		"PLAIN": {
			right:   "BROKERS=" + b.plain + user + " SASL_MECHANISM=plain",
			wrong:   "SASL_PASSWORD=wrong-horse",
			refusal: "SASL Authentication",
		},
		"SCRAM-SHA-256": {
			right:   "BROKERS=" + b.scram + trust + user + " SASL_MECHANISM=scram-sha-256",
			wrong:   "SASL_PASSWORD=wrong-horse",
			refusal: "SASL Authentication",
		},
		"SCRAM-SHA-512": {
			right:   "BROKERS=" + b.scram + trust + user + " SASL_MECHANISM=SCRAM-SHA-512",
			wrong:   "SASL_USERNAME=nobody",
			refusal: "SASL Authentication",
		},
		"OAUTHBEARER": {
			right: "BROKERS=" + b.scram + trust + " SASL_MECHANISM=oauthbearer OAUTH_TOKEN_URL=" + b.issuer.TokenURL +
				" OAUTH_CLIENT_ID=svc OAUTH_CLIENT_SECRET=" + password + " OAUTH_AUDIENCE=" + kafkatest.Audience +
				" OAUTH_EXTENSIONS=logicalCluster=lkc-1,identityPoolId=pool-2",
			wrong:   "OAUTH_AUDIENCE=elsewhere",
			refusal: "invalid_token",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := kafkatest.On(t, b.broker)
			sh := newShell(t, &s.Config).with(variables(c.right)...)
			sh.fed(duty).run(0, "publish", "--id=piped", "-")
			sh.run(0, "check", "--for=publish", "--files-tesseract=off")
			service := sh.start("run", "--log-level=debug")
			s.AwaitNoLag()
			service.stop(t)
			wantText(t, tailAll(sh, s, s.Config.Topics.Snippets), "suspicious transaction")

			_, refusal := sh.with(variables(c.wrong)...).fed(duty).run(1, "publish", "--id=piped", "-")
			wantText(t, refusal, c.refusal)
			report, log := sh.with(variables(c.wrong)...).run(1, "check", "--for=publish", "--files-tesseract=off")
			wantText(t, report, "FAILED   sign-in", c.refusal, "remedy: ")
			settings, _ := sh.run(0, "config")
			printed := map[string]string{
				"config": settings, "publish": refusal, "run": service.stderr.String(), "check": report + log,
			}
			for command, text := range printed {
				if strings.Contains(text, "horse") || strings.Contains(text, kafkatest.TokenStart) {
					t.Errorf("%s printed a secret:\n%.3000s", command, text)
				}
			}
		})
	}
}

// The command config reads the settings, and connects to nothing.
func TestTheManualsSettingsForManagedClustersAreValid(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	secret := fixture.Write(t, "secret", password)
	printed := ""
	for _, settings := range pageNamed(t, "clusters.md").blocks("yaml") {
		file := fixture.Write(t, "settings.yaml", strings.ReplaceAll(settings, "/run/secrets/oauth", secret))
		out, _ := newShell(t, nil).with("AWS_EC2_METADATA_DISABLED=true").run(0, "config", "--config", file)
		printed += out
	}
	wantText(t, printed, "aws-msk-iam", "oauthbearer", "lsrc-example")
}
