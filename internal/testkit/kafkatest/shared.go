package kafkatest

import (
	"errors"
	"os"
	"sync"
)

// sharedVariable holds the address of the Apache Kafka that [Share] started.
const sharedVariable = "TEST_BROKER_ADDRESS"

// Share starts Apache Kafka, and has it running while use runs. Tests that are given the variables in their
// environment all use that broker.
func Share(use func(variables []string) error) error {
	broker, err := startShared()
	if err != nil {
		return err
	}
	defer broker.Close()
	return use([]string{"TEST_BROKER=kafka", sharedVariable + "=" + broker.routes[0].target})
}

// startShared gives the broker a long session. It is never restarted, and on a busy machine a late heartbeat would
// take its partitions away from every test.
func startShared() (*Broker, error) { return start(true, 1, "broker.session.timeout.ms=600000", nil) }

// packageBroker is shared by the tests of one package, where no broker was given to them.
var packageBroker *Broker

var sharedAddress = sync.OnceValues(func() (string, error) {
	if address := os.Getenv(sharedVariable); address != "" {
		return address, nil
	}
	broker, err := startShared()
	if err != nil {
		return "", err
	}
	packageBroker = broker
	return broker.routes[0].target, nil
})

func stopShared() {
	if packageBroker != nil {
		packageBroker.Close()
	}
}

// joinShared puts a new proxy before the shared Apache Kafka, so that one test's faults reach no other.
func joinShared() (*Broker, error) {
	address, err := sharedAddress()
	if err != nil {
		return nil, err
	}
	proxy, err := newProxy([]string{address})
	if err != nil {
		return nil, err
	}
	return &Broker{Proxy: proxy, nodes: sharedNode{}}, nil
}

// sharedNode is a broker that a test may not stop.
type sharedNode struct{}

var errShared = errors.New("other tests use this broker: get one that can be stopped from kafkatest.NewAlone")

func (sharedNode) start() error   { return errShared }
func (sharedNode) stop()          {}
func (sharedNode) kill(int) error { return errShared }
