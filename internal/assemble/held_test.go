package assemble

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"go.opentelemetry.io/otel/metric/noop"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// foreign gives the pages the text of another document.
func foreign(pages []*schemas.PageResult) []*schemas.PageResult {
	texts := []string{"7. Every insurer should name its actuary.", "8. Every reinsurer should publish yearly accounts."}
	for i, page := range pages {
		page.Text = texts[i]
		page.Snippets = []schemas.Finding{{End: len(page.Text), Confidence: 0.9}}
	}
	return pages
}

func dated(date string, pages []*schemas.PageResult) []*schemas.PageResult {
	for _, page := range pages {
		page.PublishedAt, _ = time.Parse(time.RFC3339, date+"T00:00:00Z"[len(date)-len(time.DateOnly):])
	}
	return pages
}

func TestAnUnrelatedTextIsHeldUntilItIsConfirmed(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.send(r.version("a", "1", "may", "may")...)
	other := foreign(r.version("a", "2", "", ""))
	r.send(other...)
	r.want("a", "1may 2may", "1 current", "1 held 2 unrelated")
	r.restart()
	r.send(other...) // a replay
	d := r.latest("a")
	if d.Held == nil || d.PublicationID != "1" || d.Provisions != 2 || len(r.documentEvents()) > 2 {
		t.Errorf("after a replay the last event is %+v, want the one that held publication 2", d)
	}

	confirmed := foreign(r.version("a", "3", "", ""))
	confirmed[0].Replace = true
	r.send(confirmed...)
	r.want("a", "7should 8should", "2 current, added 7, added 8, removed 1, removed 2")
	if held := r.latest("a").Held; held != nil {
		t.Errorf("the new revision still has %+v", held)
	}
}

func TestTheCurrentTextSentAgainEndsAHold(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.send(r.version("a", "", "may")...)
	r.send(foreign(r.version("a", "", ""))...)
	r.want("a", "1may", "1 held unrelated")
	r.send(r.version("a", "", "may")...)
	if d := r.latest("a"); d.Held != nil || d.Revision != 1 {
		t.Errorf("the last event is %+v, want revision 1 with nothing held", d)
	}
}

func TestTheRestOfAHeldVersionJoinsIt(t *testing.T) {
	t.Parallel()
	r := newTier(t, 300*time.Millisecond)
	r.send(r.version("a", "1", "may")...)
	second := r.version("a", "2", "must", "")
	second[1].Text = "7. Every insurer should name its actuary."
	second[1].Snippets = []schemas.Finding{{End: len(second[1].Text), Confidence: 0.9}}
	r.send(second[1])
	r.want("a", "1may", "1 held 2 unrelated")
	second[0].SourceOffset = r.version("a", "2", "")[0].SourceOffset
	r.send(second[0])
	r.want("a", "1must 7should", "2 current, amended 1, added 7")
}

func TestDatesOrderVersionsUnlessTheyCannotBeTrue(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.send(dated("2062-03-01", r.version("typo", "1", "may"))...)
	r.send(r.version("typo", "2", "must")...)
	r.send(dated("2026-03-02", r.version("typo", "3", "shall"))...)
	r.want("typo", "1shall", "1 current", "2 current, amended 1", "3 current, amended 1")

	r.send(dated("2026-03-01T15", r.version("day", "1", "may"))...)
	r.send(dated("2026-03-01", r.version("day", "2", "must"))...)
	r.send(dated("2026-03-01T09", r.version("day", "3", "shall"))...)
	r.want("day", "1must", "1 current", "2 current, amended 1", "2 held 3 older")

	r.send(dated("2026-03-01", r.version("unnamed", "", "may"))...)
	r.send(dated("2020-03-01", r.version("unnamed", "", "must"))...)
	r.want("unnamed", "1may", "1 current", "1 held older")
	message := r.latest("unnamed").Held.Message
	if !strings.Contains(message, "2020-03-01") || !strings.Contains(message, "2026-03-01") {
		t.Errorf("the reason is %q, want both dates in it", message)
	}
}

func TestInterleavedPublicationsGiveNoMixture(t *testing.T) {
	t.Parallel()
	r := newTier(t, 500*time.Millisecond)
	interleaved := func(a, b []*schemas.PageResult) []*schemas.PageResult {
		a[1].SourceOffset, b[0].SourceOffset = b[0].SourceOffset, a[1].SourceOffset
		return []*schemas.PageResult{a[0], b[0], a[1], b[1]}
	}
	r.send(interleaved(r.version("a", "", "may", "may"), r.version("a", "", "must", "must"))...)
	r.want("a", "", "0 held mixed")
	r.send(r.version("a", "", "must", "must")...)
	r.want("a", "1must 2must", "1 current")

	earlier := dated("2026-01-01", r.version("b", "", "may", "may"))
	later := dated("2026-02-01", r.version("b", "", "must", "must"))
	r.send(interleaved(earlier, later)...)
	r.want("b", "1must 2must", "1 current", "2 current, amended 1, amended 2")
}

func TestAWithdrawalOfNothingMakesNoDocument(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	withdrawal := r.version("a", "1", "")[0]
	withdrawal.Withdrawn = true
	r.send(withdrawal)
	if letters, d := r.letters(), r.latest("a"); d != nil || !slices.Equal(letters, []string{"a invalid_page"}) {
		t.Errorf("got the event %+v and the dead letters %q, want only a dead letter", d, letters)
	}
	r.send(r.version("a", "2", "may")...)
	r.want("a", "1may", "1 current")
}

// cut gives a version whose one provision runs over a page break, so that the model is asked about it.
func (r *tier) cut(id, verb string) []*schemas.PageResult {
	pages := r.version(id, "1", "", "")
	pages[0].Text, pages[1].Text = "A bank must", "not "+verb+"."
	return pages
}

func TestADocumentThatFailsIsHeldAndBlocksNoOther(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.stop()
	r.Config.Assemble.Timeout = 2 * time.Second
	r.start()
	r.Produce(&kgo.Record{Topic: r.Config.Topics.PageResults, Value: []byte("garbage")})
	r.send(slices.Concat(r.cut("p", "panic"), r.cut("f", "fail"), r.cut("h", "hang"), r.version("a", "1", "may"))...)
	r.want("a", "1may", "1 current")
	for _, id := range []string{"p", "f", "h"} {
		r.want(id, "", "0 held 1 failed")
	}
	want := []string{" undecodable", "f model_error", "f model_error", "h timeout", "h timeout", "p panic", "p panic"}
	if got := r.letters(); !slices.Equal(got, want) {
		t.Errorf("the dead letters are %q, want %q", got, want)
	}
}

func TestNoDocumentIsBlamedForAModelThatFailsOnAllText(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.stop()
	r.send(r.cut("a", "lend")...)
	a, err := New(newClient(t, r.Space), judge{broken: true}, noop.NewMeterProvider())
	fixture.Must(t, err)
	if err := a.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "out of memory") {
		t.Fatalf("Run gave %v, want the model's error", err)
	}
	r.start()
	kafkatest.Eventually(t, "the revision", func() bool { return r.latest("a") != nil })
	if d, letters := r.latest("a"), r.letters(); d.Revision != 1 || letters != nil {
		t.Errorf("with a model that works there is %+v and the dead letters %q, want revision 1 and none", d, letters)
	}
}

func TestADeadLetterIsCutToFitItsTopic(t *testing.T) {
	t.Parallel()
	r := &tier{Space: kafkatest.New(t), t: t}
	r.CreateTopic(r.Config.Topics.PageResults, 1)
	r.CreateTopic(r.Config.Topics.DeadLetters, 1, "max.message.bytes", "20000")
	r.start()
	r.Produce(&kgo.Record{Topic: r.Config.Topics.PageResults, Value: noise(30000)})
	r.send(r.version("a", "1", "may")...)
	r.want("a", "1may", "1 current")
	if got := r.letters(); !slices.Equal(got, []string{" undecodable"}) {
		t.Errorf("the dead letters are %q, want one", got)
	}
}

// noise does not compress.
func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}
