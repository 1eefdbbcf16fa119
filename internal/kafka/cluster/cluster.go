// Package cluster connects to Kafka as the settings say, and looks after topics.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"

	"regstream/config"
	"regstream/internal/kafka/signin"
	"regstream/internal/retry"
)

const (
	clientID    = "regstream"
	dialTimeout = 5 * time.Second
	// RequestTimeout bounds one request, so that a connection that has gone silent is given up.
	RequestTimeout = 10 * time.Second
)

// Cluster is a pool of connections to the brokers. It is safe for concurrent use.
type Cluster struct {
	Client *kafka.Client
	Dialer *kafka.Dialer // for kafka-go's consumer group, which can't use the Client

	config      config.Config
	credentials *signin.Kafka
	transport   *transport
	log         *slog.Logger
}

// New sets up a connection without using it yet.
func New(cfg config.Config, log *slog.Logger) (*Cluster, error) {
	credentials, err := signin.NewKafka(cfg, log)
	if err != nil {
		return nil, err
	}
	c := &Cluster{config: cfg, credentials: credentials, log: log}
	c.transport = &transport{dial: c.dial, book: addressBookOf(cfg.Brokers)}
	c.Client = &kafka.Client{Addr: kafka.TCP(cfg.Brokers...), Transport: c.transport, Timeout: RequestTimeout}
	c.Dialer = &kafka.Dialer{ClientID: clientID, Timeout: dialTimeout, DialFunc: c.dial}
	return c, nil
}

// Brokers lists the configured addresses, and then those that this process has discovered.
func (c *Cluster) Brokers() []string { return c.transport.book.all() }

// IsDenied reports whether an error is the brokers' answer that an ACL is missing.
func IsDenied(err error) bool {
	return errors.Is(err, kafka.TopicAuthorizationFailed) || errors.Is(err, kafka.GroupAuthorizationFailed) ||
		errors.Is(err, kafka.ClusterAuthorizationFailed)
}

// Await waits up to connect_timeout for a broker to answer.
func (c *Cluster) Await(ctx context.Context) error {
	what := "reach Kafka at " + strings.Join(c.config.Brokers, ",")
	err := c.patiently(ctx, what, c.ping)
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%w; %s", err, c.Remedy(err))
}

func (c *Cluster) ping(ctx context.Context) error {
	_, err := c.Client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{}})
	if isNotLetIn(err) {
		return retry.Permanent(fmt.Errorf("connect to Kafka at %s: %w", strings.Join(c.config.Brokers, ","), err))
	}
	return err
}

// patiently retries a step of start-up until connect_timeout.
func (c *Cluster) patiently(ctx context.Context, what string, try func(context.Context) error) error {
	ctx, cancel := WithPatience(ctx, c.config)
	defer cancel()
	return retry.Do(ctx, c.log, what, func() error { return try(ctx) })
}

// WithPatience limits a step that a person is waiting for to connect_timeout.
func WithPatience(ctx context.Context, cfg config.Config) (context.Context, context.CancelFunc) {
	cause := fmt.Errorf("gave up after %s (connect_timeout)", cfg.ConnectTimeout)
	return context.WithTimeoutCause(ctx, cfg.ConnectTimeout, cause)
}

// Refresh forgets the cached metadata, by dropping the idle connections. Requests that are under way keep theirs.
func (c *Cluster) Refresh() { c.transport.forget() }

// Close drops the connections. The Cluster reconnects if it is used again, so one of its users may close it while
// others go on.
func (c *Cluster) Close() { c.Refresh() }
