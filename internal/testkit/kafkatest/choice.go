package kafkatest

import (
	"os"
	"testing"
)

var onApache bool

// Main runs a package's tests, on Apache Kafka if TEST_BROKER is "kafka". Call it from the TestMain of a package in
// which the broker matters: `make test-kafka` runs the packages that do.
func Main(m *testing.M) {
	onApache = os.Getenv("TEST_BROKER") == "kafka"
	m.Run()
	stopShared()
}

// IsApache reports whether the tests run on Apache Kafka.
func IsApache() bool { return onApache }

// SkipOnApache leaves a test out of the run on Apache Kafka, because the kind of broker makes no difference to it.
func SkipOnApache(t *testing.T) {
	t.Helper()
	if IsApache() {
		t.Skip("the kind of broker makes no difference: make test")
	}
}

// NeedApache leaves a test out of the run on the embedded broker.
func NeedApache(t *testing.T) {
	t.Helper()
	if !IsApache() {
		t.Skip("needs Apache Kafka: make test-kafka")
	}
}
