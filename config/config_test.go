package config_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"testing"
	"time"

	"regstream/config"
	"regstream/internal/testkit/fixture"
)

func TestFlagsBeatVariablesWhichBeatTheFile(t *testing.T) {
	file := fixture.Write(t, "c.yaml", "\ufeffbrokers:\r\n  - a:1\r\n  - b:2\r\ngroup: file\r\nworkers: 1\r\n"+
		"device: CPU\r\nlimits:\r\n  page_bytes: 1.5 MiB\r\nbatch.wait: 5ms\r\ntopics: {create: no}\r\ntls:\r\n")
	got, err := config.Load(config.Sources{
		Environment: []string{
			"REGSTREAM_CONFIG=" + file, "REGSTREAM_GROUP=variable", "REGSTREAM_WORKERS=2", "REGSTREAM_MODEL=",
			"REGSTREAM_REGISTRY_PORT=tcp://x:1", "REGSTREAM_CHECKOUT_FOLDER=/x", "HOME=/",
		},
		Flags: map[string]string{"workers": "3"},
	})
	fixture.Must(t, err)
	want := config.Default()
	want.Brokers = []string{"a:1", "b:2"}
	want.Group = "variable"
	want.Workers = 3
	want.Device = "cpu"
	want.Limits.PageBytes = 1536 * config.KiB
	want.Batch.Wait = 5 * time.Millisecond
	want.Topics.Create = false
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestABadSettingIsNamedWithItsPlaceAndCause(t *testing.T) {
	for yaml, want := range map[string]string{
		"group: a\nbrokerz: a:1": "c.yaml:2: unknown setting brokerz; did you mean brokers?",
		"limits:\n  page_byte: 1": "c.yaml:2: unknown setting limits.page_byte; " +
			"did you mean limits.page_bytes?",
		"kafka:\n  brokers: [a:1]":                           "did you mean brokers?",
		"page_bytes: 1":                                      "did you mean limits.page_bytes?",
		"zebra_crossing: 1":                                  "`regstream config` lists them all",
		"group: a\ngroup: b":                                 "c.yaml:2: group is already set on line 1",
		"tls:\n\tenabled: true":                              "not tabs",
		"group: a\ndevice:\u00a0cpu\nmodel: m":               "line 2 has a no-break space",
		"```yaml\ngroup: a\n```":                             "remove the lines that start with ```",
		"sasl: {password: a, password_file: b}":              "sasl.password and sasl.password_file are both set",
		"- a":                                                "c.yaml:1: expected lines of `key: value`",
		"group: [a]":                                         "group: expected a plain string",
		"group: \"a":                                         "c.yaml: yaml:",
		"session_timeout: 30":                                `"30" is not a duration with a unit`,
		"max_message_bytes: 4 furlongs":                      "is not a size",
		"workers: many":                                      "is not a whole number",
		"device: tpu":                                        `"tpu" is not one of auto, cpu, cuda`,
		"brokers: localhost":                                 `"localhost" is not host:port`,
		"window: 128\noverlap: 128":                          "overlap (128) must be less than window (128)",
		"topics.pages: regulation.snippets":                  "topics.pages and topics.snippets must differ",
		"tls.cert_file: c.pem":                               "tls.cert_file and tls.key_file go together",
		"sasl.mechanism: plain":                              "needs sasl.username",
		"sasl.mechanism: oauthbearer":                        "need oauth.token_url",
		"sasl.mechanism: aws-msk-iam":                        "needs sasl.aws_region",
		"oauth.token_url: https://issuer":                    "set sasl.mechanism to oauthbearer",
		"registry.oauth: true\noauth.extensions: a":          "item 1 is not name=value",
		"registry: {url: 'http://r', username: a, token: b}": "keep one of registry.username",
		"sasl.password_file: /no/such":                       "sasl.password_file: open /no/such",
	} {
		_, err := config.Load(config.Sources{File: fixture.Write(t, "c.yaml", yaml)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Load(%q) gave %v, want %s", yaml, err, want)
		}
	}
	_, err := config.Load(config.Sources{Environment: []string{"REGSTREAM_BROKER=a:1"}})
	if err == nil || !strings.Contains(err.Error(), "did you mean REGSTREAM_BROKERS?") {
		t.Errorf("a misspelt variable gave %v", err)
	}
}

func TestSizes(t *testing.T) {
	const refused = 0
	for text, want := range map[string]config.Bytes{
		"256KiB": 256 << 10, "4 MiB": 4 << 20, "1.5mib": 3 << 19, "1Gi": 1 << 30, "4MB": 4_000_000, "2 kB": 2000,
		"1000": 1000, "1000 bytes": 1000, "7B": 7,
		"2GiB": refused, "1,5MB": refused, "1.500": refused, "-1": refused, "MiB": refused,
	} {
		got, err := config.Load(config.Sources{Flags: map[string]string{"limits.in_flight_bytes": text}})
		if got.Limits.InFlightBytes != want || (err != nil) != (want == refused) {
			t.Errorf("Load of the size %q gave %d and %v, want %d", text, got.Limits.InFlightBytes, err, want)
		}
	}
}

func TestPrintedSettingsLoadAgain(t *testing.T) {
	want := config.Default()
	want.Brokers = []string{"a:1", "[::1]:2"}
	want.Group = `odd: "#group" é`
	want.Limits.PageBytes = 1000
	want.TLS.Enabled = true
	var text strings.Builder
	fixture.Must(t, want.WriteYAML(&text))
	got, err := config.Load(config.Sources{File: fixture.Write(t, "c.yaml", text.String())})
	fixture.Must(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("Load gave %+v, want %+v, from\n%s", got, want, &text)
	}
}

func TestAnEmptyTokenFileIsRefused(t *testing.T) {
	for _, key := range []string{"console.token_file", "ingest.token_file"} {
		for _, content := range []string{"", "\n", "\ufeff \t\r\n"} {
			_, err := config.Load(config.Sources{Flags: map[string]string{key: fixture.Write(t, "token", content)}})
			if err == nil || !strings.Contains(err.Error(), key) || !strings.Contains(err.Error(), "is empty") {
				t.Errorf("%s with %q gave %v, want it refused as empty", key, content, err)
			}
		}
	}
}

func TestSecretsAreReadButNeverPrinted(t *testing.T) {
	c, err := config.Load(config.Sources{Environment: []string{
		"REGSTREAM_SASL_PASSWORD_FILE=" + fixture.Write(t, "password", "hunter2 \r\n"),
		"REGSTREAM_REGISTRY_PASSWORD=hunter3",
		"REGSTREAM_REGISTRY_TOKEN=hunter5",
		"REGSTREAM_OAUTH_CLIENT_SECRET_FILE=" + fixture.Write(t, "secret", "hunter6"),
		"REGSTREAM_DATABASE=postgres://user:hunter7@db/regstream",
	}})
	fixture.Must(t, err)
	if c.SASL.Password != "hunter2 " || c.Registry.Password != "hunter3" {
		t.Fatalf("read %q and %q", string(c.SASL.Password), string(c.Registry.Password))
	}
	var out bytes.Buffer
	fixture.Must(t, c.WriteYAML(&out))
	fixture.Must(t, json.NewEncoder(&out).Encode(c))
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "config", c, "password", c.SASL.Password)
	c.Registry.URL = "https://user:hunter4@registry"
	c.Registry.OAuth = true
	c.OAuth.TokenURL = "https://user:hunter7@issuer"
	fmt.Fprintf(&out, "%v %+v %#v %v", c.SASL, c.SASL, c.SASL, c.Validate())
	if strings.Contains(out.String(), "hunter") || !strings.Contains(out.String(), "must not hold credentials") {
		t.Errorf("printed:\n%s", &out)
	}
}

func TestTheManualListsEverySetting(t *testing.T) {
	manual := string(fixture.Read(t, fixture.Path("docs", "settings.md")))
	defaults := config.Default()
	for _, s := range defaults.Settings() {
		if s.Help == "" {
			t.Errorf("help.go has no line for %s", s.Key)
		}
		if row := fmt.Sprintf("| `%s` | %s | %s", s.Key, s, s.Help); !strings.Contains(manual, row) {
			t.Errorf("docs/settings.md lacks the row\n%s |", row)
		}
	}
	if rows := strings.Count(manual, "\n| `"); rows != len(defaults.Settings()) {
		t.Errorf("docs/settings.md has %d rows for %d settings", rows, len(defaults.Settings()))
	}
}
