package cluster

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"

	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"

	"regstream/config"
)

func kafkaTLS(settings config.TLS) (*tls.Config, error) {
	if settings == (config.TLS{}) {
		return nil, nil
	}
	trust, err := Trusting(settings.CAFile)
	if err != nil {
		return nil, fmt.Errorf("tls.ca_file: %w", err)
	}
	trust.ServerName = settings.ServerName
	if settings.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(settings.CertFile, settings.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("tls.cert_file and tls.key_file: %w", err)
		}
		trust.Certificates = []tls.Certificate{certificate}
	}
	return trust, nil
}

// Trusting returns TLS settings that trust the certificates in a PEM file, or the system's if the path is "".
func Trusting(path string) (*tls.Config, error) {
	trust := &tls.Config{MinVersion: tls.VersionTLS12}
	if path == "" {
		return trust, nil
	}
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	trust.RootCAs = x509.NewCertPool()
	if !trust.RootCAs.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return trust, nil
}

func saslMechanism(settings config.SASL) (sasl.Mechanism, error) {
	algorithm := scram.SHA512
	switch settings.Mechanism {
	case "none":
		return nil, nil
	case "plain":
		return plain.Mechanism{Username: settings.Username, Password: string(settings.Password)}, nil
	case "scram-sha-256":
		algorithm = scram.SHA256
	}
	mechanism, err := scram.Mechanism(algorithm, settings.Username, string(settings.Password))
	if err != nil {
		// The library's own message quotes the password.
		return nil, fmt.Errorf("sasl.username or sasl.password has a character that %s forbids", settings.Mechanism)
	}
	return mechanism, nil
}
