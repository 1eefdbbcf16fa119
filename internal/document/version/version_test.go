package version_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"regstream/internal/document/version"
	"regstream/schemas"
)

// pages reads "a1/2 b1 a2/2" as the two pages of the text a, and between them page 1 of the text b, which has no page
// count. They have no ids.
func pages(spec string) (all []*schemas.PageResult) {
	for i, word := range strings.Fields(spec) {
		text, count, _ := strings.Cut(word, "/")
		page := &schemas.PageResult{SourcePartition: new(0), SourceOffset: new(int64(i))}
		page.Text = text
		page.PageNumber, _ = strconv.Atoi(text[1:])
		page.PageCount, _ = strconv.Atoi(count)
		all = append(all, page)
	}
	return all
}

// sorted spells what Sort gives.
func sorted(results []*schemas.PageResult) string {
	versions, mixed := version.Sort(results)
	if mixed {
		return "mixed"
	}
	var spelled []string
	for _, v := range versions {
		spelled = append(spelled, spell(v))
	}
	return strings.Join(spelled, " | ")
}

func spell(results []*schemas.PageResult) string {
	var words []string
	for _, page := range results {
		words = append(words, page.Text)
	}
	return strings.Join(words, " ")
}

func TestPagesWithNoPublicationIDAreSortedOrCalledMixed(t *testing.T) {
	for spec, want := range map[string]string{
		"a1/2 a2/2 a2/2":           "a1 a2",
		"a2/2 a1/2":                "a1 a2",
		"a1/2 a2/2 b2/2":           "a1 b2", // a correction
		"a1/2 a2/2 b1/2":           "b1 a2",
		"a1/3 a2/3 b2/3 a3/3":      "a1 b2 a3",
		"a1/2 a1/2 a2/2":           "a1 a2", // a publisher that began again
		"a1/2 a2/2 b1/2 b2/2":      "b1 b2",
		"a1/3 a2/3 b1/2 b2/2 a3/3": "a1 a2 a3 | b1 b2",
		"a1/2 b1/2 a2/2":           "mixed",
		"a1/2 b1/2 a2/2 b2/2":      "mixed",
		"a1/2 b1/2 b2/2 a2/2":      "mixed",
		"a1/3 a1/3 a2/3 b2/3 a3/3": "mixed", // two texts with one cover

		"a1 a2 a3 b1 b2":     "b1 b2",
		"a1 a2 a3 a1 b2":     "a1 b2",
		"a1 a2 a3 a3 b1 b2":  "b1 b2",
		"a1 a2 a1 a3":        "a1 a2 a3",
		"a1 a2 a3 b2":        "a1 b2 a3",
		"a1/2 a2/2 b1":       "b1",
		"a1 a2 a3 a1/2 a2/2": "a1 a2",
		"a1 a2 b1 b2 a3":     "mixed",
		"a1 a2 a3 b2 b1":     "mixed",
	} {
		for _, name := range []string{"", "second edition"} {
			all := pages(spec)
			for _, page := range all {
				page.Version = name
			}
			if got := sorted(all); got != want {
				t.Errorf("Sort(%s) with the version %q gave %s, want %s", spec, name, got, want)
			}
		}
	}
}

func TestAPublicationIDTellsACorrectionFromAMixture(t *testing.T) {
	for spec, want := range map[string]string{"a1/2 b1/2 a2/2 b2/2": "b1 b2", "a1 a2 b1": "b1 a2"} {
		all := pages(spec)
		for _, page := range all {
			page.PublicationID = "p"
		}
		if got := sorted(all); got != want {
			t.Errorf("Sort(%s) gave %s, want %s", spec, got, want)
		}
	}
}

func TestObservedAtTellsPublicationsApartUnlessEachPageHasItsOwn(t *testing.T) {
	start := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		spec    string
		seconds []int
		want    string
	}{
		{"a1/2 b2/2 b1/2 a2/2", []int{0, 1, 1, 0}, "a1 a2 | b1 b2"},
		{"a1/3 a2/3 a3/3", []int{0, 1, 2}, "a1 a2 a3"},
	} {
		all := pages(c.spec)
		for i, page := range all {
			page.ObservedAt = start.Add(time.Duration(c.seconds[i]) * time.Second)
		}
		if got := sorted(all); got != c.want {
			t.Errorf("Sort(%s) gave %s, want %s", c.spec, got, c.want)
		}
	}
}

func TestAReplayBringsBackNoPageOfAnotherPublication(t *testing.T) {
	for _, c := range []struct{ sent, known, want string }{
		{"a1 a2 a3 b1 b2", "b1 b2", "b1 b2"},
		{"a1 a2 b1 b2 b3", "b1 b3", "b1 b2 b3"},
		{"a1/3 a2/3 b1/2 b2/2 a3/3", "b1 b2", "b1 b2"},
		{"a1/2 a2/2", "a2", "a1 a2"},
		{"a1/2 b1/2 c1/2 b2/2", "a1", "a1"},
	} {
		sent := pages(c.sent)
		known := slices.DeleteFunc(slices.Clone(sent), func(page *schemas.PageResult) bool {
			return !strings.Contains(c.known, page.Text)
		})
		if got := spell(version.Belonging(known, sent)); got != c.want {
			t.Errorf("Belonging(%s, %s) gave %s, want %s", c.known, c.sent, got, c.want)
		}
	}
}

// Each publication sends its pages in order, and the second may stop early. Versions are closed as the document tier
// closes them: as soon as one is whole and not doubtful, and else at the end.
func TestNoInterleavingOfTwoPublicationsPassesForOne(t *testing.T) {
	for seed := range uint64(2000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		counts := [2]int{2 + rng.IntN(3), 2 + rng.IntN(3)}
		lengths := [2]int{counts[0], 1 + rng.IntN(counts[1])}
		var sent [2]int
		var words []string
		for sent != lengths {
			from := rng.IntN(2)
			if sent[from] < lengths[from] {
				sent[from]++
				words = append(words, fmt.Sprintf("%c%d/%d", 'a'+from, sent[from], counts[from]))
			}
		}
		var waiting []*schemas.PageResult
		for i, page := range pages(strings.Join(words, " ")) {
			var closed []string
			closed, waiting = closeVersions(append(waiting, page), i == len(words)-1)
			for _, text := range closed {
				if strings.Contains(text, "a") && strings.Contains(text, "b") {
					t.Fatalf("%s gave the version %s", words, text)
				}
			}
		}
	}
}

func closeVersions(results []*schemas.PageResult, atEnd bool) (closed []string, waiting []*schemas.PageResult) {
	var described []version.Page
	for _, result := range results {
		described = append(described, version.Describe(result))
	}
	for _, v := range version.Group(described) {
		var own []*schemas.PageResult
		for _, i := range v.Indexes {
			own = append(own, results[i])
		}
		switch ready := v.Whole() && !v.Doubtful(); {
		case !ready && !atEnd:
			waiting = append(waiting, own...)
		case !v.Mixed():
			closed = append(closed, spell(version.Merge(own)))
		}
	}
	return closed, waiting
}

func TestADateWithNoTimeIsOnItsDayInEveryZone(t *testing.T) {
	published := func(text string) version.Identity {
		date, err := time.Parse(time.RFC3339, text)
		if err != nil {
			t.Fatal(err)
		}
		return version.Of(&schemas.PageResult{Page: schemas.Page{Metadata: schemas.Metadata{PublishedAt: date}}})
	}
	date := published("2026-03-01T00:00:00Z")
	for text, want := range map[string]int{
		"2026-03-01T15:00:00Z":      0,
		"2026-03-01T20:00:00-05:00": 0,
		"2026-03-01T23:59:00-10:00": 0,
		"2026-03-01T00:30:00+13:00": 0,
		"2026-03-02T00:00:00Z":      -1,
		"2026-03-02T12:00:00Z":      -1,
		"2026-02-28T00:00:00Z":      1,
		"2026-02-28T09:00:00Z":      1,
	} {
		other := published(text)
		if got := date.ComparePublished(other); got != want || other.ComparePublished(date) != -want {
			t.Errorf("comparing 2026-03-01 with %s gave %d, want %d", text, got, want)
		}
		if got := date.Same(other); got != (want == 0) {
			t.Errorf("Same of 2026-03-01 and %s gave %t, want %t", text, got, want == 0)
		}
	}
}

func TestNothingWasObservedAfterItWasSent(t *testing.T) {
	sent := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	next := version.Identity{ObservedAt: sent.Add(time.Minute)}
	for ahead, want := range map[time.Duration]int{-time.Hour: 1, 0: 1, 3 * time.Minute: 0, 8 * time.Hour: 0} {
		page := &schemas.PageResult{Page: schemas.Page{ObservedAt: sent.Add(ahead)}, SourceTime: sent}
		if got := next.CompareDates(version.Of(page)); got != want {
			t.Errorf("CompareDates with a version observed %s ahead gave %d, want %d", ahead, got, want)
		}
	}
}
