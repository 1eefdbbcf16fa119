package console

import (
	"fmt"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

const securedProperties = `ssl.keystore.type=PEM
ssl.keystore.location=%s
listener.name.sasl_ssl.sasl.enabled.mechanisms=PLAIN
listener.name.sasl_ssl.plain.sasl.jaas.config=\
  org.apache.kafka.common.security.plain.PlainLoginModule required user_reader="correct-horse";`

// secured gives a broker of the test's own, and the settings that reach it. On Apache Kafka those have SASL and TLS.
func secured(t *testing.T) (*kafkatest.Space, func(*config.Config)) {
	t.Helper()
	if !kafkatest.IsApache() {
		return kafkatest.NewAlone(t), func(*config.Config) {}
	}
	certificate, key := kafkatest.SelfSigned(t, "broker")
	address := kafkatest.FreeAddress()
	properties := fmt.Sprintf(securedProperties, fixture.Write(t, "broker.pem", key+certificate))
	broker, err := kafkatest.Start(properties, "SASL_SSL://"+address)
	fixture.Must(t, err)
	t.Cleanup(broker.Close)
	return kafkatest.On(t, broker), func(c *config.Config) {
		c.Brokers = []string{address}
		c.TLS.CAFile = fixture.Write(t, "ca.pem", certificate)
		c.SASL = config.SASL{Mechanism: "plain", Username: "reader", Password: "correct-horse"}
	}
}

// expire removes all that some topics hold, as retention would.
func (s *site) expire(topics ...string) {
	s.t.Helper()
	ends, err := s.Admin.ListEndOffsets(s.t.Context(), topics...)
	fixture.Must(s.t, err)
	deleted, err := s.Admin.DeleteRecords(s.t.Context(), ends.Offsets())
	fixture.Must(s.t, err)
	deleted.Each(func(r kadm.DeleteRecordsResponse) { fixture.Must(s.t, r.Err) })
}

func TestItFollowsASecuredClusterWithARegistryThroughARestartAndRetention(t *testing.T) {
	t.Parallel()
	space, secure := secured(t)
	registry := kafkatest.NewRegistry(t)
	s := serveOn(t, space, secure, func(c *config.Config) {
		c.Registry.URL = registry.Address
		c.Topics.Partitions = 1
	})
	isWell := func(l live) bool { return l.Problem == "" && !l.CatchingUp && len(l.Groups) == 2 }
	s.awaitLive("both tiers to be idle", func(l live) bool { return isWell(l) && l.Groups[0].Idle && l.Groups[1].Idle })
	stopService := s.runService()
	s.publish("a/b", rules, schemas.Metadata{})
	s.awaitRevision("a/b", 1)
	s.awaitLive("both tiers to run", func(l live) bool { return isWell(l) && !l.Groups[0].Idle && !l.Groups[1].Idle })
	stopService()
	s.awaitLive("both tiers to stop", func(l live) bool { return isWell(l) && l.Groups[0].Idle && l.Groups[1].Idle })

	fixture.Must(t, s.Restart(0))
	s.runService()
	s.publish("a/b", strings.Replace(rules, "five years", "ten years", 1), schemas.Metadata{})
	s.awaitRevision("a/b", 2)
	s.awaitLive("the end of the outage", isWell)
	const pagesPath = "/api/pages?id=a/b&revision=2"
	if pages := get[[]schemas.PageResult](s, pagesPath); len(pages) != 1 || !strings.Contains(pages[0].Text, "ten years") {
		t.Errorf("after a restart, the pages are %+v, want the one of revision 2", pages)
	}

	s.expire(s.Config.Topics.PageResults, s.Config.Topics.Changes)
	for _, index := range []string{"that read the topics in time", "that is built afterwards"} {
		s.awaitRevision("a/b", 2)
		if pages := get[[]schemas.PageResult](s, pagesPath); len(pages) > 0 {
			t.Errorf("an index %s gave the expired pages %+v", index, pages)
		}
		if v := get[view](s, "/api/document?id=a/b"); len(v.Provisions) != 3 {
			t.Errorf("an index %s gave %d provisions, want 3", index, len(v.Provisions))
		}
		if got := s.compared(""); got != "amended 2.1" {
			t.Errorf("an index %s gave the changes %q, want 2.1 amended", index, got)
		}
		s.stop()
		s.start()
	}

	if kafkatest.IsApache() {
		s.stop()
		s.Config.SASL.Password = "wrong-horse"
		s.start()
		s.awaitLive("the refusal, with no password in it", func(l live) bool {
			return strings.Contains(l.Problem, "SASL Authentication") && !strings.Contains(l.Problem, "horse")
		})
	}
}
