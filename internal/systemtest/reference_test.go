package systemtest

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"regstream/config"
	"regstream/internal/fixture"
)

// The tests of config hold the settings' page to the code, and those of each service the metrics' page.

type manualPage struct{ path, text string }

// manual gives the pages in an order in which they can be followed.
func manual(t *testing.T) (pages []manualPage) {
	t.Helper()
	for _, pattern := range []string{"README.md", "docs/publishing.md", "docs/*.md", "models/*/README.md"} {
		paths, err := filepath.Glob(fixture.Path(pattern))
		fixture.Must(t, err)
		for _, path := range paths {
			if page := (manualPage{path, string(fixture.Read(t, path))}); !slices.Contains(pages, page) {
				pages = append(pages, page)
			}
		}
	}
	return pages
}

func pageNamed(t *testing.T, name string) manualPage {
	t.Helper()
	pages := manual(t)
	return pages[slices.IndexFunc(pages, func(p manualPage) bool { return filepath.Base(p.path) == name })]
}

func matches(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func (p manualPage) blocks(language string) []string {
	return matches("(?s)```"+language+"\n(.*?)```", p.text)
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for _, page := range manual(t) {
		for _, link := range matches(`\]\(([^):]+)\)`, page.text) {
			file, anchor, _ := strings.Cut(link, "#")
			target := filepath.Join(filepath.Dir(page.path), cmp.Or(file, filepath.Base(page.path)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page.path, err)
			} else if anchor != "" && !slices.ContainsFunc(matches(`(?m)^#+ (.*)`, string(fixture.Read(t, target))), func(heading string) bool {
				return strings.NewReplacer(" ", "-", "'", "", ",", "", "`", "").Replace(strings.ToLower(heading)) == anchor
			}) {
				t.Errorf("%s: %s has no such heading", page.path, link)
			}
		}
	}
}

func TestTheManualListsEveryTopicAndFieldOfTheEvents(t *testing.T) {
	text := pageNamed(t, "events.md").text
	listed := func(row string) []string {
		cells := strings.Join(matches(`(?m)^\| `+row+` \|(.*)`, text), "")
		return matches("`(\\w+)`", strings.Replace(cells, "and the metadata", strings.Join(matches(`(?m)^\| the metadata \|(.*)`, text), ""), 1))
	}
	paths, err := filepath.Glob(fixture.Path("schemas", "*.avsc"))
	if fixture.Must(t, err); len(paths) == 0 {
		t.Fatal("there are no schemas")
	}
	for _, path := range paths {
		var schema struct {
			Name   string
			Fields []struct{ Name string }
		}
		fixture.Must(t, json.Unmarshal(fixture.Read(t, path), &schema))
		var want []string
		for _, field := range schema.Fields {
			want = append(want, field.Name)
		}
		if got := listed(schema.Name); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("events.md gives %s the fields\n%v, and its schema\n%v", schema.Name, got, want)
		}
	}
	defaults := config.Default()
	var want []string
	for _, s := range defaults.Settings() {
		if strings.HasPrefix(s.String(), "regulation.") && s.String() != defaults.Topics.State {
			want = append(want, s.String())
		}
	}
	if got := matches("(?m)^\\| `(regulation\\.[a-z-]+)`", text); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("events.md has the topics %v, want %v", got, want)
	}
}

func TestTheManualsFirstEventIsARealOne(t *testing.T) {
	var shown map[string]any
	fixture.Must(t, json.Unmarshal([]byte(pageNamed(t, "README.md").blocks("json")[0]), &shown))
	out, _ := newShell(t, nil).run(0, "extract", "--id=fictional-notice", fixture.Path("internal", "demo", "fictional-notice.txt"))
	for line := range strings.Lines(out) {
		var actual map[string]any
		if fixture.Must(t, json.Unmarshal([]byte(line), &actual)); actual["text"] != shown["text"] {
			continue
		}
		for name, value := range shown {
			// Confidence differs a little between kinds of CPU.
			if !reflect.DeepEqual(value, actual[name]) && (name != "confidence" || math.Abs(value.(float64)-actual[name].(float64)) > 0.05) {
				t.Errorf("the README has %s %v, and the event %v", name, value, actual[name])
			}
		}
		return
	}
	t.Errorf("no snippet has the README's text: %s", out)
}
