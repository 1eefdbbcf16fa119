// Package cluster connects to Kafka as the settings say, and looks after topics.
package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"

	"regstream/config"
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

	config    config.Config
	transport *kafka.Transport
	log       *slog.Logger
}

// New sets up a connection without using it yet.
func New(cfg config.Config, log *slog.Logger) (*Cluster, error) {
	tlsConfig, err := kafkaTLS(cfg.TLS)
	if err != nil {
		return nil, err
	}
	mechanism, err := saslMechanism(cfg.SASL)
	if err != nil {
		return nil, err
	}
	transport := &kafka.Transport{ClientID: clientID, DialTimeout: dialTimeout, TLS: tlsConfig, SASL: mechanism}
	return &Cluster{
		Client:    &kafka.Client{Addr: kafka.TCP(cfg.Brokers...), Transport: transport, Timeout: RequestTimeout},
		Dialer:    &kafka.Dialer{ClientID: clientID, Timeout: dialTimeout, TLS: tlsConfig, SASLMechanism: mechanism},
		config:    cfg,
		transport: transport,
		log:       log,
	}, nil
}

// Connect is New, and then waits up to connect_timeout for a broker to answer.
func Connect(ctx context.Context, cfg config.Config, log *slog.Logger) (*Cluster, error) {
	c, err := New(cfg, log)
	if err != nil {
		return nil, err
	}
	what := "reach Kafka at " + strings.Join(cfg.Brokers, ",")
	if err := c.patiently(ctx, what, c.ping); err != nil {
		c.Close()
		return nil, fmt.Errorf("%w%s", err, c.hint(err))
	}
	return c, nil
}

func (c *Cluster) ping(ctx context.Context) error {
	_, err := c.Client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{}})
	if err == nil {
		return nil
	}
	c.Close() // the transport would answer with this same error until its next refresh
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if untrusted || errors.Is(err, kafka.SASLAuthenticationFailed) || errors.Is(err, kafka.UnsupportedSASLMechanism) {
		return retry.Permanent(fmt.Errorf("connect to Kafka at %s: %w", strings.Join(c.config.Brokers, ","), err))
	}
	return err
}

func (c *Cluster) hint(err error) string {
	op, _ := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, context.Canceled):
		return ""
	case op != nil && op.Op == "dial":
		return "; check brokers, or start one with `regstream broker`"
	}
	return "; check the tls and sasl settings against the broker's listener"
}

// patiently retries a step of start-up until connect_timeout.
func (c *Cluster) patiently(ctx context.Context, what string, try func(context.Context) error) error {
	ctx, cancel := WithPatience(ctx, c.config)
	defer cancel()
	return retry.Do(ctx, c.log, what, func() error { return try(ctx) })
}

// WithPatience limits a step that a person is waiting for to connect_timeout.
func WithPatience(ctx context.Context, cfg config.Config) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, cfg.ConnectTimeout, fmt.Errorf("gave up after %s (connect_timeout)", cfg.ConnectTimeout))
}

// Close drops the connections. The Cluster reconnects if it is used again.
func (c *Cluster) Close() { c.transport.CloseIdleConnections() }
