package config

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var topicName = regexp.MustCompile(`^[a-zA-Z0-9._-]{1,249}$`)

// Validate reports every setting that cannot work, each by its key.
func (c *Config) Validate() error {
	var p problems
	for _, s := range c.Settings() {
		err := s.allows(s.String())
		p.require(err == nil, "%s: %v", s.Key, err)
	}
	c.checkTopics(&p)
	c.checkKafka(&p)
	c.checkSignIn(&p)
	c.checkOAuth(&p)
	c.checkRegistry(&p)
	c.checkService(&p)
	c.checkInput(&p)
	c.checkIdentifier(&p)
	c.checkModel(&p)
	c.checkAnnotators(&p)
	return errors.Join(p...)
}

type problems []error

// require notes a problem unless ok.
func (p *problems) require(ok bool, format string, args ...any) {
	if !ok {
		*p = append(*p, fmt.Errorf(format, args...))
	}
}

func (c *Config) checkTopics(p *problems) {
	keyOf := map[string]string{}
	for _, s := range c.Settings() {
		if !strings.HasPrefix(s.Key, "topics.") || s.Type() != "string" {
			continue
		}
		name := s.String()
		p.require(topicName.MatchString(name),
			"%s: %q is not a topic name: use letters, digits, '.', '_' and '-'", s.Key, name)
		p.require(keyOf[name] == "", "%s and %s must differ, but both are %q", keyOf[name], s.Key, name)
		keyOf[name] = s.Key
	}
	p.require(c.Topics.Partitions >= 1, "topics.partitions must be at least 1")
	p.require(c.Topics.Replication >= 0, "topics.replication must not be negative")
}

func (c *Config) checkKafka(p *problems) {
	p.require(len(c.Brokers) > 0, "brokers: name at least one")
	for _, broker := range c.Brokers {
		p.require(isAddress(broker), "brokers: %q is not host:port", broker)
	}
	p.require(c.Group != "", "group must not be empty")
	p.require(c.MaxMessageBytes >= 16*KiB, "max_message_bytes must be at least 16 KiB")
	p.require(c.ConnectTimeout > 0, "connect_timeout must be positive")
	p.require(c.SessionTimeout >= time.Second, "session_timeout must be at least 1s")
	p.require(c.TransactionTimeout >= 5*time.Second && c.TransactionTimeout <= 24*time.Hour,
		"transaction_timeout must be from 5s to 24h")
}

func (c *Config) checkService(p *problems) {
	p.require(c.HTTP == "off" || isAddress(c.HTTP), "http: %q is neither host:port nor off", c.HTTP)
	p.require(c.Index.Listen == "off" || isAddress(c.Index.Listen),
		"index.listen: %q is neither host:port nor off", c.Index.Listen)
	p.require(c.Index.QueryTimeout > 0, "index.query_timeout must be positive")
	p.require(isAddress(c.Console.Listen), "console.listen: %q is not host:port", c.Console.Listen)
	p.require(c.DrainTimeout >= 0, "drain_timeout must not be negative")
	p.require(c.StallTimeout >= time.Second, "stall_timeout must be at least 1s")
	p.require(c.Assemble.Quiet > 0, "assemble.quiet must be positive")
	p.require(c.Assemble.Timeout > 0, "assemble.timeout must be positive")
	p.require(c.Limits.StageTimeout > 0, "limits.stage_timeout must be positive")
	p.require(c.Limits.PageBytes > 0, "limits.page_bytes must be positive")
	p.require(c.Limits.InFlightBytes >= 0, "limits.in_flight_bytes must not be negative")
	p.require(c.Limits.CacheBytes >= 0, "limits.cache_bytes must not be negative")
}

func (c *Config) checkInput(p *problems) {
	p.require(c.Files.MaxBytes > 0 && c.Files.MaxPages > 0 && c.Files.PageTimeout > 0,
		"files.max_bytes, files.max_pages and files.page_timeout must be positive")
	p.require(c.Fetch.Interval >= 0, "fetch.interval must not be negative")
	p.require(c.Fetch.Timeout > 0, "fetch.timeout must be positive")
	for _, entry := range c.Fetch.Allow {
		_, err := netip.ParsePrefix(entry)
		p.require(err == nil || !strings.Contains(entry, "/"),
			"fetch.allow: %q is not a host, an address or a CIDR range", entry)
	}
	p.require(isAddress(c.Ingest.Listen), "ingest.listen: %q is not host:port", c.Ingest.Listen)
	p.require(c.Ingest.Requests >= 1, "ingest.requests must be at least 1")
}

func (c *Config) checkIdentifier(p *problems) {
	if c.Identifier == "token" || c.Identifier == "rules" {
		p.require(c.IdentifierModel == "", "identifier_model is set, but the identifier %s takes none", c.Identifier)
	} else {
		p.require(c.IdentifierModel != "",
			"identifier is %s, so identifier_model must name a bundle: `make train-identifier` trains one",
			c.Identifier)
	}
	p.require(c.Device != "cuda" || c.Identifier == "token" || c.Identifier == "ensemble",
		"device is cuda, but the identifier %s runs only on the CPU", c.Identifier)
	p.require(c.Identifier == "ensemble" || c.EnsembleWeight == Default().EnsembleWeight,
		"ensemble_weight is set, but the identifier is %s", c.Identifier)
	p.require(c.EnsembleWeight >= 0 && c.EnsembleWeight <= 1, "ensemble_weight must be from 0 to 1")
}

func (c *Config) checkModel(p *problems) {
	p.require(c.Workers >= 0 && c.Workers <= 1024, "workers must be from 0 to 1024")
	p.require(c.GPU >= 0, "gpu must not be negative")
	p.require(c.Batch.Tokens >= 0, "batch.tokens must not be negative")
	p.require(c.Batch.Wait >= 0, "batch.wait must not be negative")
	p.require(c.Window >= 0, "window must not be negative")
	p.require(min(c.Overlap, c.IgnoreOThreshold, c.MinSnippetLength) >= -1,
		"overlap, ignore_o_threshold and min_snippet_length must be 0 or more, or -1 for the model's own")
	p.require(c.MinConfidence >= 0 && c.MinConfidence <= 1, "min_confidence must be from 0 to 1")
	p.require(c.Window == 0 || c.Overlap < c.Window, "overlap (%d) must be less than window (%d)", c.Overlap, c.Window)
}

func (c *Config) checkAnnotators(p *problems) {
	for _, name := range c.Annotate {
		alone := len(c.Annotate) == 1 && (annotator(name) == "all" || annotator(name) == "none")
		p.require(alone || slices.Contains(annotators, annotator(name)),
			"annotate: %q is not one of %s; all and none stand alone", name, strings.Join(annotators, ", "))
	}
	p.require(c.Risk.Top >= 1, "risk.top must be at least 1")
	p.require(c.Risk.MinScore >= 0 && c.Risk.MinScore <= 1, "risk.min_score must be from 0 to 1")
	p.require(c.Risk.Register != "" || c.Risk.Examples+c.Risk.Encoder == "",
		"risk.examples and risk.encoder need risk.register")
}

func isAddress(address string) bool {
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return false
	}
	_, err = strconv.ParseUint(port, 10, 16)
	return err == nil
}
