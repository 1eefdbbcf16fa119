// Package systemtest tests the real binary from outside, as its users run it. It has only tests.
package systemtest
