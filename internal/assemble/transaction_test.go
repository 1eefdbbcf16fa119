package assemble

import (
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// newTransactingTier has transactions that no test can wait out.
func newTransactingTier(t *testing.T) *tier {
	t.Helper()
	r := newStoppedTier(t, time.Hour)
	r.Config.Delivery = config.ExactlyOnce
	r.Config.TransactionTimeout = 10 * time.Minute
	return r
}

// wantRecords counts duplicates too.
func (r *tier) wantRecords(documents, changes, provisions int) {
	r.t.Helper()
	topics := r.Config.Topics
	got := []int{len(r.Records(topics.Documents)), len(r.Records(topics.Changes)), len(r.Records(topics.Provisions))}
	if want := []int{documents, changes, provisions}; !slices.Equal(got, want) {
		r.t.Errorf("there are %v Document events, changes and provisions, want %v", got, want)
	}
}

func TestARevisionThatIsFencedIsNeverReadAndIsMadeAgain(t *testing.T) {
	t.Parallel()
	r := newTransactingTier(t)
	r.start()
	r.send(r.version("a", "1", "may", "may")...)
	r.want("a", "1may 2may", "1 current")

	r.RefuseCommits.Store(true)
	r.send(r.version("a", "2", "must")...)
	kafkatest.Eventually(t, "a commit to be tried", func() bool { return r.RefusedCommits.Load() > 0 })
	other, err := newClient(t, r.Space).Producer()
	fixture.Must(t, err)
	_, err = other.NewTransactor(t.Context(), r.Config.Group+"-assemble.0", time.Minute)
	fixture.Must(t, err)
	r.wantRecords(1, 2, 2)

	r.RefuseCommits.Store(false)
	r.want("a", "1must", "1 current", "2 current, amended 1, removed 2")
	r.wantRecords(2, 4, 4)
	if written := len(r.UncommittedRecords(r.Config.Topics.Documents)); written < 3 {
		t.Errorf("%d Document events were written, want the 2 and one that was aborted", written)
	}
}

func TestAStepMayTakeLongerThanATransaction(t *testing.T) {
	kafkatest.SkipOnApache(t) // which looks for old transactions only every ten seconds
	t.Parallel()
	r := newTransactingTier(t)
	r.Config.TransactionTimeout = 2 * time.Second
	r.Config.Assemble.Timeout = 4 * time.Second
	r.start()
	r.send(r.cut("h", "hang")...)
	r.want("h", "", "0 held 1 failed")
	if got, want := r.letters(), []string{"h timeout", "h timeout"}; !slices.Equal(got, want) {
		t.Errorf("the dead letters are %q, want %q", got, want)
	}
}

func TestDeliveryMaySwitchEitherWayInTheMiddleOfAVersion(t *testing.T) {
	t.Parallel()
	r := newTransactingTier(t)
	r.start()
	switchTo := func(delivery string) {
		r.Config.Delivery = delivery
		r.restart()
	}
	first, second := r.version("a", "1", "may", "may"), r.version("a", "2", "must", "may")
	r.send(first[0])
	switchTo(config.AtLeastOnce)
	r.send(first[1], second[0])
	switchTo(config.ExactlyOnce)
	r.send(second[1])
	r.want("a", "1must 2may", "1 current", "2 current, amended 1")
	r.wantRecords(2, 3, 4)

	// A process from before the switch wakes, and finishes a write.
	late := r.Records(r.Config.Topics.Provisions)[0]
	r.Produce(&kgo.Record{Topic: late.Topic, Key: late.Key, Value: late.Value, Headers: late.Headers})
	kafkatest.Eventually(t, "the repair", func() bool { return r.current("a") == "1must 2may" })
	r.wantRecords(2, 3, 6)
}

func TestAVersionIsNotQuietWhileATransactionHoldsItsPagesBack(t *testing.T) {
	t.Parallel()
	r := newStoppedTier(t, time.Second)
	pages := r.version("a", "1", "may", "may")
	r.send(pages[0])
	end := r.Begin(&kgo.Record{Topic: r.Config.Topics.PageResults, Value: []byte("of a process that has died")})
	r.send(pages[1])
	r.start()
	kafkatest.Eventually(t, "the partition to be held back for well over the quiet period", func() bool {
		partitions := r.assembler.Status().Partitions
		return len(partitions) > 0 && partitions[0].Blocked > 3*r.Config.Assemble.Quiet
	})
	end(kgo.TryAbort)
	r.want("a", "1may 2may", "1 current")
	if first := r.documentEvents()[0]; first.State != schemas.StateCurrent {
		t.Errorf("the first revision is %s, want it to have waited for its second page", first.State)
	}
}
