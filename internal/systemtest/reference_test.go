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
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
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

// anchorsOf gives the anchor of each heading in a file.
func anchorsOf(t *testing.T, path string) (anchors []string) {
	t.Helper()
	toAnchor := strings.NewReplacer(" ", "-", "'", "", ",", "", "`", "")
	for _, heading := range matches(`(?m)^#+ (.*)`, string(fixture.Read(t, path))) {
		anchors = append(anchors, toAnchor.Replace(strings.ToLower(heading)))
	}
	return anchors
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	for _, page := range manual(t) {
		for _, link := range matches(`\]\(([^):]+)\)`, page.text) {
			file, anchor, _ := strings.Cut(link, "#")
			target := filepath.Join(filepath.Dir(page.path), cmp.Or(file, filepath.Base(page.path)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page.path, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s: %s has no such heading", page.path, link)
			}
		}
	}
}

func TestTheManualListsEveryTopicAndFieldOfTheEvents(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	text := pageNamed(t, "subscribing.md").text
	listed := func(row string) []string {
		cells := strings.Join(matches(`(?m)^\| `+row+` \|(.*)`, text), "")
		metadata := strings.Join(matches(`(?m)^\| the metadata \|(.*)`, text), "")
		return matches("`(\\w+)`", strings.Replace(cells, "and the metadata", metadata, 1))
	}
	for _, path := range schemaFiles(t) {
		var schema struct {
			Name   string
			Fields []struct{ Name string }
		}
		fixture.Must(t, json.Unmarshal(fixture.Read(t, path), &schema))
		var want []string
		for _, field := range schema.Fields {
			want = append(want, field.Name)
		}
		if got := listed(schema.Name); !slices.Equal(sorted(got), sorted(want)) {
			t.Errorf("subscribing.md gives %s the fields\n%v, and its schema\n%v", schema.Name, got, want)
		}
	}
	defaults := config.Default()
	var want []string
	for _, s := range defaults.Settings() {
		if strings.HasPrefix(s.String(), "regulation.") && s.String() != defaults.Topics.State {
			want = append(want, s.String())
		}
	}
	if got := matches("(?m)^\\| `(regulation\\.[a-z-]+)`", text); !slices.Equal(sorted(got), sorted(want)) {
		t.Errorf("subscribing.md has the topics %v, want %v", got, want)
	}
}

func TestTheManualsFirstEventIsARealOne(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	var shown map[string]any
	fixture.Must(t, json.Unmarshal([]byte(pageNamed(t, "README.md").blocks("json")[0]), &shown))
	out := extract(newShell(t, nil), "--id=fictional-notice", fixture.Path("internal", "demo", "fictional-notice.txt"))
	for line := range strings.Lines(out) {
		var actual map[string]any
		fixture.Must(t, json.Unmarshal([]byte(line), &actual))
		if actual["text"] != shown["text"] {
			continue
		}
		for name, value := range shown {
			same := reflect.DeepEqual(value, actual[name])
			if name == "confidence" { // it differs a little between kinds of CPU
				same = math.Abs(value.(float64)-actual[name].(float64)) <= 0.05
			}
			if !same {
				t.Errorf("the README has %s %v, and the event %v", name, value, actual[name])
			}
		}
		return
	}
	t.Errorf("no snippet has the README's text: %s", out)
}
