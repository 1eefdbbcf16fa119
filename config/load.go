package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// FileVariable names the YAML file when no flag does.
const FileVariable = variablePrefix + "CONFIG"

// Sources are the places that settings come from. Any may be empty.
type Sources struct {
	File        string            // a YAML file
	Environment []string          // as from os.Environ
	Flags       map[string]string // values by key
}

// Load applies the sources over the defaults, reads the secret files and validates the result.
func Load(from Sources) (Config, error) {
	c := Default()
	variables := map[string]string{}
	for _, entry := range from.Environment {
		// An empty variable counts as unset, which is what Compose and Helm make of one that is left out.
		name, value, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, variablePrefix) && value != "" {
			variables[name] = value
		}
	}
	if file := cmp.Or(from.File, variables[FileVariable]); file != "" {
		if err := c.readFile(file); err != nil {
			return c, err
		}
	}
	delete(variables, FileVariable)
	if err := c.readVariables(variables); err != nil {
		return c, err
	}
	for key, value := range from.Flags {
		setting, err := c.find(key, func(s Setting) string { return s.Key })
		if err != nil {
			return c, err
		}
		if err := setting.Set(value); err != nil {
			return c, fmt.Errorf("--%s: %w", setting.Flag(), err)
		}
	}
	return c, errors.Join(
		readSecret(&c.SASL.Password, c.SASL.PasswordFile, "sasl.password_file"),
		readSecret(&c.OAuth.ClientSecret, c.OAuth.ClientSecretFile, "oauth.client_secret_file"),
		readSecret(&c.Registry.Password, c.Registry.PasswordFile, "registry.password_file"),
		readSecret(&c.Registry.Token, c.Registry.TokenFile, "registry.token_file"),
		readSecret(&c.Ingest.Token, c.Ingest.TokenFile, "ingest.token_file"),
		readSecret(&c.Index.Token, c.Index.TokenFile, "index.token_file"),
		readSecret(&c.Console.Token, c.Console.TokenFile, "console.token_file"),
		c.Validate(),
	)
}

// Kubernetes gives every pod such variables for a Service whose name starts with "regstream".
var serviceLink = regexp.MustCompile(`_(SERVICE_HOST|SERVICE_PORT(_.*)?|PORT|PORT_\d+_.*)$`)

func (c *Config) readVariables(variables map[string]string) error {
	for name, value := range variables {
		setting, err := c.find(name, Setting.Variable)
		// The environment is shared with other programs, so only a likely misspelling is an error.
		if errors.Is(err, errNothingLike) || (err != nil && serviceLink.MatchString(name)) {
			continue
		}
		if err != nil {
			return fmt.Errorf("environment: %w", err)
		}
		if err := setting.Set(value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

var errNothingLike = errors.New("`regstream config` lists them all")

// find returns the setting that goes by a name, or an error that suggests the nearest one.
func (c *Config) find(name string, nameOf func(Setting) string) (Setting, error) {
	distance := func(s Setting) int {
		got := strings.ToLower(strings.TrimPrefix(name, variablePrefix))
		want := strings.ToLower(strings.TrimPrefix(nameOf(s), variablePrefix))
		d := 2 * levenshtein.ComputeDistance(got, want)
		if strings.HasSuffix(got, want) || strings.HasSuffix(want, got) { // the right name at the wrong level
			d = min(d, 3)
		}
		return d
	}
	nearest := slices.MinFunc(c.Settings(), func(a, b Setting) int { return distance(a) - distance(b) })
	switch {
	case nameOf(nearest) == name:
		return nearest, nil
	case distance(nearest) <= max(4, len(nearest.Key)):
		return Setting{}, fmt.Errorf("unknown setting %s; did you mean %s?", name, nameOf(nearest))
	}
	return Setting{}, fmt.Errorf("unknown setting %s; %w", name, errNothingLike)
}

func readSecret(secret *Secret, file, key string) error {
	if file == "" {
		return nil
	}
	if *secret != "" {
		return fmt.Errorf("%s and %s are both set: keep one", strings.TrimSuffix(key, "_file"), key)
	}
	read, err := ReadSecret(file)
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	*secret = read
	// An empty token would leave a server open to all.
	if strings.HasSuffix(key, ".token_file") && strings.TrimSpace(string(*secret)) == "" {
		return fmt.Errorf("%s: %s is empty: put a token in it, or leave the setting out", key, file)
	}
	return nil
}
