package cluster

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"

	"github.com/segmentio/kafka-go"

	"regstream/internal/kafka/signin"
)

// isNotLetIn reports whether connecting failed in a way that only other settings or credentials can mend.
func isNotLetIn(err error) bool {
	if token, ok := errors.AsType[*signin.TokenError](err); ok {
		return token.Final
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted || errors.Is(err, kafka.SASLAuthenticationFailed) || errors.Is(err, kafka.UnsupportedSASLMechanism)
}

// IsUnreachable reports whether an error is a failure to open a socket to a broker.
func IsUnreachable(err error) bool {
	op, _ := errors.AsType[*net.OpError](err)
	return op != nil && op.Op == "dial" && !errors.As(err, new(*signin.TokenError))
}

// Remedy says what to do about a failure to connect.
func (c *Cluster) Remedy(err error) string {
	const checkListener = "check the tls and sasl settings against the broker's listener"
	if token, ok := errors.AsType[*signin.TokenError](err); ok {
		return token.Remedy
	}
	switch {
	case IsUnreachable(err):
		return "check brokers, or start one with `regstream broker`"
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return "name the brokers' authority in tls.ca_file"
	case errors.As(err, new(x509.HostnameError)):
		return "use a name that the broker's certificate has, in brokers or tls.server_name"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "check the broker's certificate, and this host's clock"
	case errors.Is(err, kafka.UnsupportedSASLMechanism):
		return "set sasl.mechanism to one that the listener takes, or name another port in brokers"
	case errors.Is(err, kafka.SASLAuthenticationFailed):
		return c.signInRemedy()
	case !signin.UsesTLS(c.config):
		return checkListener + ": it may need tls.enabled"
	case c.config.TLS.CertFile == "":
		return checkListener + ": it may need tls.cert_file"
	}
	return checkListener
}

func (c *Cluster) signInRemedy() string {
	switch c.config.SASL.Mechanism {
	case "oauthbearer":
		return "check that the brokers trust the issuer, and oauth.scope and oauth.audience; " +
			"Confluent Cloud also needs logicalCluster and identityPoolId in oauth.extensions"
	case "aws-msk-iam":
		return "check sasl.aws_region, and that the AWS identity is allowed kafka-cluster:Connect on the cluster"
	}
	return "check sasl.username and the password"
}
