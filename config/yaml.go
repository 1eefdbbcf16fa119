package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func (c *Config) readFile(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("read settings: %w", err)
	}
	file := yamlFile{c, path, map[string]int{}}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && bytes.Contains(data, []byte("\n\t")) {
			return fmt.Errorf("%s: %w (YAML is indented with spaces, not tabs)", path, err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if err := file.section(document.Content[0], ""); err != nil {
			return err
		}
	}
}

type yamlFile struct {
	config *Config
	path   string
	lines  map[string]int // where each key was set
}

func (f yamlFile) section(node *yaml.Node, prefix string) error {
	if node.Tag == "!!null" {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("%s:%d: expected lines of `key: value`", f.path, node.Line)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := prefix+pair[0].Value, pair[1]
		if value.Alias != nil {
			value = value.Alias
		}
		isSection := slices.ContainsFunc(f.config.Settings(), func(s Setting) bool { return strings.HasPrefix(s.Key, key+".") })
		if isSection || (value.Kind == yaml.MappingNode && len(value.Content) > 0 && pair[1].Alias == nil) {
			if err := f.section(value, key+"."); err != nil {
				return err
			}
		} else if err := f.set(key, value, pair[0].Line); err != nil {
			return fmt.Errorf("%s:%d: %w", f.path, pair[0].Line, err)
		}
	}
	return nil
}

func (f yamlFile) set(key string, node *yaml.Node, line int) error {
	setting, err := f.config.find(key, func(s Setting) string { return s.Key })
	if err != nil {
		return err
	}
	if first, ok := f.lines[key]; ok {
		return fmt.Errorf("%s is already set on line %d", key, first)
	}
	f.lines[key] = line
	text := node.Value
	var list []string
	switch {
	case node.Tag == "!!null":
		return nil
	case node.Kind == yaml.SequenceNode && setting.Type() == "list" && node.Decode(&list) == nil:
		text = strings.Join(list, ",")
	case node.Kind != yaml.ScalarNode:
		return fmt.Errorf("%s: expected a plain %s", key, setting.Type())
	}
	if err := setting.Set(text); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

// WriteYAML writes the settings as a file that [Load] reads. A secret appears only in a comment, hidden.
func (c *Config) WriteYAML(w io.Writer) error {
	var out bytes.Buffer
	current := ""
	for _, s := range c.Settings() {
		section, name, nested := strings.Cut(s.Key, ".")
		line := section + ": "
		if nested {
			if section != current {
				out.WriteString(section + ":\n")
			}
			line = "  " + name + ": "
		}
		current = section
		switch s.Type() {
		case "secret":
			line = "  # " + strings.TrimSpace(line+s.String())
		case "string", "list":
			line += fmt.Sprintf("%q", s.String())
		default:
			line += s.String()
		}
		out.WriteString(line + "\n")
	}
	_, err := out.WriteTo(w)
	return err
}
