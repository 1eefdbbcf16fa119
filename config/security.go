package config

import (
	"net/url"
	"regexp"
	"strings"
)

// TLS secures the connection to Kafka. Naming any file turns it on.
type TLS struct {
	Enabled    bool   `key:"enabled"`
	CAFile     string `key:"ca_file"`
	CertFile   string `key:"cert_file"`
	KeyFile    string `key:"key_file"`
	ServerName string `key:"server_name"`
}

// SASL authenticates to Kafka.
type SASL struct {
	Mechanism    string `key:"mechanism" oneof:"none plain scram-sha-256 scram-sha-512 oauthbearer aws-msk-iam"`
	Username     string `key:"username"`
	UsernameFile string `key:"username_file"`
	Password     Secret `key:"password"`
	PasswordFile string `key:"password_file"`
	AWSRegion    string `key:"aws_region"`
}

// OAuth gets tokens from an OIDC issuer with the client credentials grant, for Kafka and for the registry.
type OAuth struct {
	TokenURL         string   `key:"token_url"`
	ClientID         string   `key:"client_id"`
	ClientSecret     Secret   `key:"client_secret"`
	ClientSecretFile string   `key:"client_secret_file"`
	Scope            []string `key:"scope"`
	Audience         string   `key:"audience"`
	Extensions       []string `key:"extensions"`
	CAFile           string   `key:"ca_file"`
}

// Registry is a Confluent schema registry. With no URL, events use Avro's single-object framing.
type Registry struct {
	URL            string `key:"url"`
	Mode           string `key:"mode" oneof:"register lookup"`
	Username       string `key:"username"`
	UsernameFile   string `key:"username_file"`
	Password       Secret `key:"password"`
	PasswordFile   string `key:"password_file"`
	Token          Secret `key:"token"`
	TokenFile      string `key:"token_file"`
	OAuth          bool   `key:"oauth"`
	OAuthScope     string `key:"oauth_scope"`
	LogicalCluster string `key:"logical_cluster"`
	IdentityPool   string `key:"identity_pool"`
	CAFile         string `key:"ca_file"`
	CertFile       string `key:"cert_file"`
	KeyFile        string `key:"key_file"`
}

var (
	awsRegion = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-\d+$`)
	extension = regexp.MustCompile(`^[A-Za-z]+=[!-~]+$`) // as in RFC 7628
)

func (c *Config) checkSignIn(p *problems) {
	s := c.SASL
	p.require((c.TLS.CertFile == "") == (c.TLS.KeyFile == ""), "tls.cert_file and tls.key_file go together")
	p.require(s.Username == "" || s.UsernameFile == "", "sasl.username and sasl.username_file are both set: keep one")
	hasUser := s.Username != "" || s.UsernameFile != ""
	switch s.Mechanism {
	case "none":
		p.require(!hasUser, "sasl.username is set, so sasl.mechanism must be too")
	case "oauthbearer", "aws-msk-iam":
		p.require(!hasUser, "sasl.username is set, but sasl.mechanism %s takes none", s.Mechanism)
	default:
		hasPassword := s.Password != "" || s.PasswordFile != ""
		p.require(hasUser && hasPassword,
			"sasl.mechanism needs sasl.username, and REGSTREAM_SASL_PASSWORD or sasl.password_file")
	}
	if s.Mechanism == "aws-msk-iam" {
		p.require(awsRegion.MatchString(s.AWSRegion), "aws-msk-iam needs sasl.aws_region, such as eu-west-1")
	} else {
		p.require(s.AWSRegion == "", "sasl.aws_region is set, so sasl.mechanism must be aws-msk-iam")
	}
}

func (c *Config) checkOAuth(p *problems) {
	o := c.OAuth
	if c.SASL.Mechanism != "oauthbearer" && !c.Registry.OAuth {
		p.require(o.TokenURL == "", "oauth.token_url is set, so set sasl.mechanism to oauthbearer, or registry.oauth")
		return
	}
	hasSecret := o.ClientSecret != "" || o.ClientSecretFile != ""
	p.require(o.TokenURL != "" && o.ClientID != "" && hasSecret, "oauthbearer and registry.oauth need "+
		"oauth.token_url, oauth.client_id, and REGSTREAM_OAUTH_CLIENT_SECRET or oauth.client_secret_file")
	if o.TokenURL != "" {
		p.requireURL("oauth.token_url", o.TokenURL, "oauth.client_id and REGSTREAM_OAUTH_CLIENT_SECRET")
	}
	for i, entry := range o.Extensions {
		p.require(extension.MatchString(entry) && !strings.HasPrefix(entry, "auth="),
			"oauth.extensions: item %d is not name=value, with a name of letters other than auth", i+1)
	}
}

func (c *Config) checkRegistry(p *problems) {
	r := c.Registry
	if r.URL == "" {
		return
	}
	p.requireURL("registry.url", r.URL, "registry.username and REGSTREAM_REGISTRY_PASSWORD")
	p.require((r.CertFile == "") == (r.KeyFile == ""), "registry.cert_file and registry.key_file go together")
	p.require(r.CertFile == "" || strings.HasPrefix(strings.ToLower(r.URL), "https:"),
		"registry.cert_file needs a registry.url that starts with https")
	p.require(r.Username == "" || r.UsernameFile == "",
		"registry.username and registry.username_file are both set: keep one")
	ways := 0
	for _, isSet := range []bool{r.Username != "" || r.UsernameFile != "", r.Token != "" || r.TokenFile != "", r.OAuth} {
		if isSet {
			ways++
		}
	}
	p.require(ways <= 1, "keep one of registry.username, registry.token and registry.oauth")
}

// requireURL keeps the URL out of its messages, since it may hold a password.
func (p *problems) requireURL(key, address, credentialKeys string) {
	u, err := url.Parse(address)
	isWebAddress := err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
	p.require(isWebAddress, "%s must look like http://host:port", key)
	p.require(err != nil || u.User == nil, "%s must not hold credentials: use %s", key, credentialKeys)
}
