package systemtest

import (
	"regexp"
	"slices"
	"syscall"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

func TestTheBrokerKeepsItsDataAndTextIsStampedOncePerPublication(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	address := kafkatest.FreeAddress()
	serve := []string{"broker", "--listen", address, "--data", t.TempDir()}
	sh := newShell(t, nil).with("REGSTREAM_BROKERS=" + address)
	file := fixture.Write(t, "notice.txt", "one\ftwo")
	for range 2 {
		broker := sh.start(serve...)
		sh.run(0, "publish", "--publisher=MAV", file)
		broker.stop(t)
	}
	broker := sh.start(serve...)
	// However short the idle time, what is stored is printed.
	out, _ := sh.run(0, "tail", "--topic", "regulation.pages", "--from-beginning", "--idle", "1ns")
	stamps := regexp.MustCompile(`"publication_id":"\w+","observed_at":"[^"]+"`).FindAllString(out, -1)
	if len(stamps) != 4 || len(slices.Compact(stamps)) != 2 {
		t.Errorf("tail gave\n%swant four pages, with one stamp for each of two publications", out)
	}
	_, log := sh.run(1, "tail", "--topic", "no.such", "--idle", "300ms")
	wantText(t, log, "topic no.such does not exist")

	tail := sh.start("tail", "--topic", "regulation.pages", "--from-beginning", "--idle=3s", "--connect-timeout=2s")
	kafkatest.Eventually(t, "output", func() bool { return tail.stdout.String() != "" })
	broker.signal(syscall.SIGKILL)
	tail.await(t, 1) // a dead broker is not an idle topic
}
