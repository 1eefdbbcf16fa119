package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"regstream/config"
	"regstream/internal/kafka/cluster"
	"regstream/internal/kafka/events"
	"regstream/internal/kafka/signin"
)

// kafkaCheck is the areas brokers, sign-in, ACLs and topics.
type kafkaCheck struct {
	client *events.Client
	config config.Config
	needs  *needs
	report *Report

	// These are set as the check goes on.
	broker *cluster.Probe // the first that answered
	access map[string]cluster.Access
}

func (k *kafkaCheck) run(ctx context.Context) {
	address, ok := k.checkBrokers(ctx)
	if !ok {
		k.report.skipAll("no broker let us in", "ACLs", "topics")
		return
	}
	if err := k.checkACLs(ctx, address); err != nil {
		k.report.on("ACLs").fail("the broker stopped answering: "+err.Error(), "look in its log, and check again")
		k.report.on("topics").skip("the broker stopped answering")
		return
	}
	k.checkTopics(ctx)
}

// attempt is the outcome of connecting to one address.
type attempt struct {
	address string
	probe   *cluster.Probe // closed already
	err     error
}

func (k *kafkaCheck) tryAll(ctx context.Context, addresses []string) []attempt {
	attempts := make([]attempt, len(addresses))
	var trying sync.WaitGroup
	for i, address := range addresses {
		trying.Go(func() {
			probe, err := k.client.Cluster.Probe(ctx, address)
			if err == nil {
				probe.Close()
			}
			attempts[i] = attempt{address, probe, err}
		})
	}
	trying.Wait()
	return attempts
}

// checkBrokers tries the configured addresses, and then the others that the cluster advertises. It returns one that
// works.
func (k *kafkaCheck) checkBrokers(ctx context.Context) (address string, ok bool) {
	attempts := k.tryAll(ctx, k.config.Brokers)
	first := slices.IndexFunc(attempts, func(a attempt) bool { return a.err == nil })
	if first < 0 {
		k.explainNoEntry(attempts)
		return "", false
	}
	k.broker = attempts[first].probe
	advertised := k.broker.Brokers
	wasTried := func(address string) bool { return slices.Contains(k.config.Brokers, address) }
	others := slices.DeleteFunc(slices.Clone(advertised), wasTried)

	brokers := k.report.on("brokers")
	for _, a := range append(attempts, k.tryAll(ctx, others)...) {
		switch {
		case a.err == nil:
		case !slices.Contains(advertised, a.address):
			brokers.warn(a.describe(), "start that broker, or take it out of brokers")
		case cluster.IsUnreachable(a.err):
			brokers.fail("the cluster advertises "+a.describe(),
				"open that address to this host, or mend the broker's advertised.listeners")
		default:
			brokers.fail(a.describe(), k.client.Cluster.Remedy(a.err))
		}
	}
	if !k.needs.onlyReads() {
		k.checkCompression(brokers)
	}
	brokers.okIfSilent("every broker answers: " + strings.Join(advertised, ", "))
	k.describeSignIn()
	return attempts[first].address, true
}

func (a attempt) describe() string { return a.address + ": " + a.err.Error() }

func (k *kafkaCheck) explainNoEntry(attempts []attempt) {
	brokers, signIn := k.report.on("brokers"), k.report.on("sign-in")
	reached := slices.IndexFunc(attempts, func(a attempt) bool { return !cluster.IsUnreachable(a.err) })
	if reached < 0 {
		for _, a := range attempts {
			brokers.fail(a.err.Error(), k.client.Cluster.Remedy(a.err))
		}
		signIn.skip("no broker answers")
		return
	}
	a := attempts[reached]
	brokers.ok(a.address + " takes connections")
	signIn.fail(a.err.Error(), k.client.Cluster.Remedy(a.err))
}

func (k *kafkaCheck) describeSignIn() {
	signIn := k.report.on("sign-in")
	mechanism := k.config.SASL.Mechanism
	detail := "with " + mechanism
	if mechanism == "none" {
		detail = "with no SASL"
	}
	switch {
	case k.config.TLS.CertFile != "":
		detail += ", over TLS with a client certificate"
	case signin.UsesTLS(k.config):
		detail += ", over TLS"
	default:
		detail += ", and no TLS"
	}
	if life := k.broker.SessionLife; life > 0 {
		detail += fmt.Sprintf("; a session lasts %s, and is renewed before that", life.Round(time.Second))
	}
	signIn.ok(detail)
	if (mechanism == "plain" || mechanism == "oauthbearer") && !signin.UsesTLS(k.config) {
		signIn.warn("the credentials go to the brokers unencrypted", "use a listener with TLS, and set tls.enabled")
	}
	if strings.HasPrefix(strings.ToLower(k.config.OAuth.TokenURL), "http:") {
		signIn.warn("the client secret goes to the issuer unencrypted", "use https in oauth.token_url")
	}
}

// checkCompression goes by the name of the service, since only a write would show which codecs it takes.
func (k *kafkaCheck) checkCompression(brokers area) {
	isEventHubs := strings.Contains(k.config.Brokers[0], ".servicebus.")
	codec := k.config.Compression
	if isEventHubs && codec != "none" && codec != "gzip" {
		brokers.warn("Event Hubs may refuse the compression "+codec, "set compression to gzip or none")
	}
}
