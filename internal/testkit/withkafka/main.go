// Command withkafka runs a command, such as `go test`, beside one Apache Kafka that all of its tests share.
package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"regstream/internal/testkit/kafkatest"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: withkafka COMMAND [ARGUMENT]...")
	}
	if err := kafkatest.Share(run); err != nil {
		log.Fatalf("withkafka: %v", err)
	}
}

// run catches signals, so that the broker's data is removed after a Ctrl-C too.
func run(variables []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cmd := exec.CommandContext(ctx, os.Args[1], os.Args[2:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.Env = append(os.Environ(), variables...)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	return cmd.Run()
}
