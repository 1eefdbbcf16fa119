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
	file := yamlFile{config: c, path: path, lines: map[string]int{}}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", path, ExplainYAML(string(data), err))
		}
		if err := file.section(document.Content[0], ""); err != nil {
			return err
		}
	}
}

// ExplainYAML adds the likely cause to the error of parsing a text, if that is one which an editor doesn't show or
// which comes with pasting.
func ExplainYAML(text string, err error) error {
	before, _, hasNoBreakSpace := strings.Cut(text, "\u00a0")
	switch {
	case strings.Contains(text, "\n\t"):
		return fmt.Errorf("%w (YAML is indented with spaces, not tabs)", err)
	case strings.Contains("\n"+text, "\n```"):
		return fmt.Errorf("%w (remove the lines that start with ```)", err)
	case hasNoBreakSpace:
		line := 1 + strings.Count(before, "\n")
		return fmt.Errorf("%w (line %d has a no-break space: type a plain space there)", err, line)
	}
	return err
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
		if err := f.entry(prefix+pair[0].Value, pair[1], pair[0].Line); err != nil {
			return err
		}
	}
	return nil
}

// entry reads a setting or a section. An unknown key with others under it is read as a section, so that the error can
// suggest where those belong.
func (f yamlFile) entry(key string, value *yaml.Node, line int) error {
	hasKeysUnder := value.Kind == yaml.MappingNode && len(value.Content) > 0
	if value.Alias != nil {
		value = value.Alias
	}
	isUnder := func(s Setting) bool { return strings.HasPrefix(s.Key, key+".") }
	if hasKeysUnder || slices.ContainsFunc(f.config.Settings(), isUnder) {
		return f.section(value, key+".")
	}
	if err := f.set(key, value, line); err != nil {
		return fmt.Errorf("%s:%d: %w", f.path, line, err)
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
		switch kind := s.Type(); {
		case kind == "secret":
			line = "  # " + strings.TrimSpace(line+s.String())
		case s.String() == hidden:
			line = "# " + line + hidden
		case kind == "string" || kind == "list":
			line += fmt.Sprintf("%q", s.String())
		default:
			line += s.String()
		}
		out.WriteString(line + "\n")
	}
	_, err := out.WriteTo(w)
	return err
}
