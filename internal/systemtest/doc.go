// Package systemtest tests the real binary from outside, as its users run it. It has only tests.
//
// The tests run in parallel, and on both brokers unless they call kafkatest.SkipOnApache or kafkatest.NeedApache.
package systemtest
