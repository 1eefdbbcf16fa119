package signin

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/saslauthenticate"
	"github.com/segmentio/kafka-go/protocol/saslhandshake"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"

	"regstream/config"
)

// Kafka secures connections to the brokers, and signs in on them. It is safe for concurrent use.
type Kafka struct {
	mechanism    string
	certificates *certificates // nil with no TLS
	account      account       // for the mechanisms with a password
	tokens       *tokens       // for the others
	extensions   []string
}

// NewKafka reads the files that the settings name, and asks no server yet.
func NewKafka(cfg config.Config, log *slog.Logger) (k *Kafka, err error) {
	s := cfg.SASL
	k = &Kafka{mechanism: s.Mechanism}
	if UsesTLS(cfg) {
		if k.certificates, err = newCertificates("tls", cfg.TLS, log); err != nil {
			return nil, err
		}
	}
	switch s.Mechanism {
	case "none":
	case "oauthbearer":
		k.extensions = cfg.OAuth.Extensions
		k.tokens, err = oidcTokens(cfg.OAuth, log)
	case "aws-msk-iam":
		k.tokens = awsTokens(s.AWSRegion, log)
	default:
		if k.account, err = newAccount("sasl", s.Username, s.UsernameFile, s.Password, s.PasswordFile); err != nil {
			return nil, err
		}
		_, _, err = k.withPassword()
	}
	return k, err
}

// UsesTLS reports whether connections to Kafka are encrypted. MSK takes IAM in no other way.
func UsesTLS(cfg config.Config) bool {
	return cfg.TLS != config.TLS{} || cfg.SASL.Mechanism == "aws-msk-iam"
}

// Secure starts TLS on a connection to a host, if the settings ask for that.
func (k *Kafka) Secure(ctx context.Context, conn net.Conn, host string) (net.Conn, error) {
	if k.certificates == nil {
		return conn, nil
	}
	settings := k.certificates.current().Clone()
	if settings.ServerName == "" {
		settings.ServerName = host
	}
	secured := tls.Client(conn, settings)
	return secured, secured.HandshakeContext(ctx)
}

// UsesSASL reports whether a connection needs [Kafka.SignIn].
func (k *Kafka) UsesSASL() bool { return k.mechanism != "none" }

// SignIn authenticates a connection whose versions are agreed. It returns how long the broker will let the session
// last, or 0 for no limit. A refusal wraps kafka.SASLAuthenticationFailed or kafka.UnsupportedSASLMechanism.
func (k *Kafka) SignIn(ctx context.Context, conn *protocol.Conn) (time.Duration, error) {
	mechanism, secret, err := k.credentials(ctx)
	if err != nil {
		return 0, err
	}
	if err := propose(conn, mechanism.Name()); err != nil {
		return 0, err
	}
	life, err := authenticate(ctx, conn, mechanism, secret)
	if k.tokens != nil && errors.Is(err, kafka.SASLAuthenticationFailed) {
		k.tokens.refused(secret)
	}
	return life, err
}

func (k *Kafka) credentials(ctx context.Context) (sasl.Mechanism, config.Secret, error) {
	if k.tokens == nil {
		return k.withPassword()
	}
	text, err := k.tokens.get(ctx)
	return bearer{text, k.extensions}, text, err
}

func (k *Kafka) withPassword() (sasl.Mechanism, config.Secret, error) {
	user := string(k.account.user())
	password := k.account.password()
	algorithm := scram.SHA512
	switch k.mechanism {
	case "plain":
		return plain.Mechanism{Username: user, Password: string(password)}, password, nil
	case "scram-sha-256":
		algorithm = scram.SHA256
	}
	mechanism, err := scram.Mechanism(algorithm, user, string(password))
	if err != nil {
		// The library's own message quotes the password.
		return nil, "", fmt.Errorf("sasl.username or sasl.password has a character that %s forbids", k.mechanism)
	}
	return mechanism, password, nil
}

func propose(conn *protocol.Conn, mechanism string) error {
	message, err := conn.RoundTrip(&saslhandshake.Request{Mechanism: mechanism})
	if err != nil {
		return err
	}
	answer := message.(*saslhandshake.Response)
	switch code := kafka.Error(answer.ErrorCode); code {
	case 0:
		return nil
	case kafka.IllegalSASLState:
		return fmt.Errorf("%w; this listener takes no SASL", kafka.UnsupportedSASLMechanism)
	case kafka.UnsupportedSASLMechanism:
		return fmt.Errorf("%w; this listener takes %s", code, strings.Join(answer.Mechanisms, ", "))
	default:
		return code
	}
}

// authenticate is the exchange that kafka-go would make, but that it keeps the session's life, which kafka-go drops.
func authenticate(
	ctx context.Context, conn *protocol.Conn, mechanism sasl.Mechanism, secret config.Secret,
) (time.Duration, error) {
	refusal := func(cause error, said string) error {
		return fmt.Errorf("%w: %.300q", cause, hide(said, secret))
	}
	exchange, next, err := mechanism.Start(ctx)
	if err != nil {
		return 0, err
	}
	for {
		message, err := conn.RoundTrip(&saslauthenticate.Request{AuthBytes: next})
		if errors.Is(err, io.EOF) { // how old brokers refuse
			return 0, kafka.SASLAuthenticationFailed
		} else if err != nil {
			return 0, err
		}
		answer := message.(*saslauthenticate.Response)
		if answer.ErrorCode != 0 {
			return 0, refusal(kafka.Error(answer.ErrorCode), answer.ErrorMessage)
		}
		var done bool
		done, next, err = exchange.Next(ctx, answer.AuthBytes)
		if err != nil {
			return 0, refusal(kafka.SASLAuthenticationFailed, err.Error())
		}
		if done {
			return time.Duration(answer.SessionLifetimeMs) * time.Millisecond, nil
		}
	}
}
