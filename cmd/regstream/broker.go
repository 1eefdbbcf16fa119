package main

import (
	"github.com/spf13/cobra"

	"regstream/config"
	"regstream/internal/kafka/broker"
	"regstream/internal/telemetry"
)

func brokerCommand() *cobra.Command {
	var listen, data string
	cmd := &cobra.Command{
		Use:   "broker",
		Short: "Run the embedded Kafka broker, for development",
		Long: "Runs one node that speaks Kafka's protocol, with no replication and no authentication. " +
			"Not for production.",
		Example: `  regstream broker
  regstream broker --listen 127.0.0.1:19092 --data ./broker-data`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cluster, err := broker.Start(listen, data)
			if err != nil {
				return failure{error: err}
			}
			defer cluster.Close()
			log := telemetry.NewLogger(cmd.ErrOrStderr(), "info", false)
			log.Info("broker listening", "address", cluster.ListenAddrs()[0])
			<-cmd.Context().Done()
			return nil
		},
	}
	cmd.Flags().StringVar(&listen, "listen", config.Default().Brokers[0],
		"the address to listen on, which clients are also told to use")
	cmd.Flags().StringVar(&data, "data", "",
		"a `folder` that keeps records and offsets across restarts (default: memory only)")
	return cmd
}
