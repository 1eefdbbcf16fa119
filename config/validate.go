package config

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var topicName = regexp.MustCompile(`^[a-zA-Z0-9._-]{1,249}$`)

// Validate reports every setting that cannot work, each by its key.
func (c *Config) Validate() error {
	var problems []error
	require := func(ok bool, format string, args ...any) {
		if !ok {
			problems = append(problems, fmt.Errorf(format, args...))
		}
	}
	topics := map[string]string{}
	for _, s := range c.Settings() {
		err := s.allows(s.String())
		require(err == nil, "%s: %v", s.Key, err)
		if strings.HasPrefix(s.Key, "topics.") && s.Type() == "string" {
			name := s.String()
			require(topicName.MatchString(name), "%s: %q is not a topic name: use letters, digits, '.', '_' and '-'", s.Key, name)
			require(topics[name] == "", "%s and %s must differ, but both are %q", topics[name], s.Key, name)
			topics[name] = s.Key
		}
	}

	require(len(c.Brokers) > 0, "brokers: name at least one")
	for _, broker := range c.Brokers {
		require(isAddress(broker), "brokers: %q is not host:port", broker)
	}
	require(c.HTTP == "off" || isAddress(c.HTTP), "http: %q is neither host:port nor off", c.HTTP)
	require(c.Group != "", "group must not be empty")
	require(c.Topics.Partitions >= 1, "topics.partitions must be at least 1")
	require(c.Topics.Replication >= 0, "topics.replication must not be negative")
	require(c.MaxMessageBytes >= 16*KiB, "max_message_bytes must be at least 16 KiB")

	require((c.TLS.CertFile == "") == (c.TLS.KeyFile == ""), "tls.cert_file and tls.key_file go together")
	if c.SASL.Mechanism == "none" {
		require(c.SASL.Username == "", "sasl.username is set, so sasl.mechanism must be too")
	} else {
		require(c.SASL.Username != "" && (c.SASL.Password != "" || c.SASL.PasswordFile != ""),
			"sasl.mechanism needs sasl.username, and REGSTREAM_SASL_PASSWORD or sasl.password_file")
	}
	if c.Registry.URL != "" {
		// The URL stays out of these messages, since it may hold a password.
		u, err := url.Parse(c.Registry.URL)
		require(err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "", "registry.url must look like http://host:port")
		require(err != nil || u.User == nil, "registry.url must not hold credentials: use registry.username and REGSTREAM_REGISTRY_PASSWORD")
	}

	require(c.ConnectTimeout > 0, "connect_timeout must be positive")
	require(c.SessionTimeout >= time.Second, "session_timeout must be at least 1s")
	require(c.DrainTimeout >= 0, "drain_timeout must not be negative")
	require(c.StallTimeout >= time.Second, "stall_timeout must be at least 1s")
	require(c.Assemble.Quiet > 0, "assemble.quiet must be positive")
	require(c.Limits.StageTimeout > 0, "limits.stage_timeout must be positive")
	require(c.Limits.PageBytes > 0, "limits.page_bytes must be positive")
	require(c.Limits.InFlightBytes >= 0, "limits.in_flight_bytes must not be negative")

	require(c.Files.MaxBytes > 0 && c.Files.MaxPages > 0 && c.Files.PageTimeout > 0, "files.max_bytes, files.max_pages and files.page_timeout must be positive")
	require(c.Fetch.Interval >= 0, "fetch.interval must not be negative")
	require(c.Fetch.Timeout > 0, "fetch.timeout must be positive")
	for _, entry := range c.Fetch.Allow {
		_, err := netip.ParsePrefix(entry)
		require(err == nil || !strings.Contains(entry, "/"), "fetch.allow: %q is not a host, an address or a CIDR range", entry)
	}
	require(isAddress(c.Ingest.Listen), "ingest.listen: %q is not host:port", c.Ingest.Listen)
	require(isAddress(c.Console.Listen), "console.listen: %q is not host:port", c.Console.Listen)
	require(c.Risk.Top >= 1, "risk.top must be at least 1")
	require(c.Risk.MinScore >= 0 && c.Risk.MinScore <= 1, "risk.min_score must be from 0 to 1")
	require(c.Risk.Register != "" || c.Risk.Examples+c.Risk.Encoder == "", "risk.examples and risk.encoder need risk.register")
	require(c.Ingest.Requests >= 1, "ingest.requests must be at least 1")

	if c.Identifier == "token" || c.Identifier == "rules" {
		require(c.IdentifierModel == "", "identifier_model is set, but the identifier %s takes none", c.Identifier)
	} else {
		require(c.IdentifierModel != "", "identifier is %s, so identifier_model must name a bundle: `make train-identifier` trains one", c.Identifier)
	}
	require(c.Device != "cuda" || c.Identifier == "token" || c.Identifier == "ensemble", "device is cuda, but the identifier %s runs only on the CPU", c.Identifier)
	require(c.Identifier == "ensemble" || c.EnsembleWeight == Default().EnsembleWeight, "ensemble_weight is set, but the identifier is %s", c.Identifier)
	require(c.EnsembleWeight >= 0 && c.EnsembleWeight <= 1, "ensemble_weight must be from 0 to 1")
	require(c.Workers >= 0 && c.Workers <= 1024, "workers must be from 0 to 1024")
	require(c.GPU >= 0, "gpu must not be negative")
	require(c.Batch.Tokens >= 0, "batch.tokens must not be negative")
	require(c.Batch.Wait >= 0, "batch.wait must not be negative")
	require(c.Window >= 0, "window must not be negative")
	require(min(c.Overlap, c.IgnoreOThreshold, c.MinSnippetLength) >= -1,
		"overlap, ignore_o_threshold and min_snippet_length must be 0 or more, or -1 for the model's own")
	require(c.MinConfidence >= 0 && c.MinConfidence <= 1, "min_confidence must be from 0 to 1")
	require(c.Window == 0 || c.Overlap < c.Window, "overlap (%d) must be less than window (%d)", c.Overlap, c.Window)
	for _, name := range c.Annotate {
		alone := len(c.Annotate) == 1 && (annotator(name) == "all" || annotator(name) == "none")
		require(alone || slices.Contains(annotators, annotator(name)), "annotate: %q is not one of %s; all and none stand alone", name, strings.Join(annotators, ", "))
	}
	return errors.Join(problems...)
}

func isAddress(address string) bool {
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return false
	}
	_, err = strconv.ParseUint(port, 10, 16)
	return err == nil
}
