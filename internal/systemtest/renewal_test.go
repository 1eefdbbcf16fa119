package systemtest

import (
	"context"
	"io"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// sessionLife is the secured broker's connections.max.reauth.ms for OAUTHBEARER.
const sessionLife = 4 * time.Second

// A member that did not renew would rebalance within each sessionLife. One that does may still be late on a busy
// machine, so the test waits for one stretch that is long enough.
func testSessionsAreRenewedWithNoRebalance(t *testing.T, b secured) { //nolint:thelper // It is a whole test.
	t.Parallel()
	s := kafkatest.On(t, b.broker)
	s.CreateTopic(s.Config.Topics.Pages, 1)
	b.issuer.SetSecret("member", "first-horse")
	b.issuer.SetLife("member", 2*sessionLife)
	cfg := s.Config
	cfg.Brokers = []string{b.scram}
	cfg.SessionTimeout = time.Minute
	cfg.TLS.CAFile = b.ca
	cfg.SASL.Mechanism = "oauthbearer"
	cfg.OAuth = config.OAuth{
		TokenURL:         b.issuer.TokenURL,
		ClientID:         "member",
		ClientSecretFile: fixture.Write(t, "secret", "first-horse\n"),
		Audience:         kafkatest.Audience,
	}
	log := new(buffer)
	logger := slog.New(slog.NewTextHandler(io.MultiWriter(log, t.Output()), nil))
	group, err := consumer.NewGroup(cfg, cfg.Topics.Pages, logger)
	fixture.Must(t, err)
	kafkatest.Background(t, func(ctx context.Context) error {
		return group.Run(ctx, func(_ context.Context, _ consumer.Record, done func(bool)) error {
			done(true)
			return nil
		})
	})
	assignments := func() int { return strings.Count(log.String(), "partitions assigned") }
	kafkatest.Eventually(t, "the first assignment", func() bool { return assignments() > 0 })

	b.issuer.SetSecret("member", "second-horse")
	fixture.Must(t, os.WriteFile(cfg.OAuth.ClientSecretFile, []byte("second-horse\n"), 0o600))
	seen, since := assignments(), time.Now()
	kafkatest.Eventually(t, "a member that outlasts its sessions and its token", func() bool {
		s.Produce(pageRecord(t, "notice", 1, duty))
		s.AwaitNoLag()
		if now := assignments(); now != seen {
			seen, since = now, time.Now()
		}
		return time.Since(since) > 5*sessionLife/2
	})
	t.Logf("%d assignments in all", seen)
	if text := log.String(); strings.Contains(text, "horse") || strings.Contains(text, kafkatest.TokenStart) {
		t.Errorf("the log has a secret:\n%s", text)
	}
}
