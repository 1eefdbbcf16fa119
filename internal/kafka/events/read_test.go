package events_test

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sr"

	"regstream/consumer"
	"regstream/internal/kafka/events"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// withRegistryDown gives a command's client, and a page whose schema is in a registry that is down.
func withRegistryDown(t *testing.T, patience time.Duration) (*events.Client, *kafkatest.Registry, []byte) {
	t.Helper()
	s := kafkatest.New(t)
	registry := kafkatest.NewRegistry(t)
	s.Config.Registry.URL = registry.Address
	page := &schemas.Page{DocumentID: "notice", PageNumber: 1}
	id, _, err := registry.RegisterSchema("pages-value", sr.Schema{Schema: page.Schema().Text()})
	fixture.Must(t, err)
	value, err := schemas.Encoder{RegistryIDs: map[*schemas.Schema]int{page.Schema(): id}}.Encode(page)
	fixture.Must(t, err)
	client, err := events.Connect(t.Context(), s.Config, s.Log)
	fixture.Must(t, err)
	t.Cleanup(client.Close)
	client.Config.ConnectTimeout = patience
	registry.Down.Store(true)
	return client, registry, value
}

func TestDecodingWaitsForARegistryThatComesBack(t *testing.T) {
	t.Parallel()
	client, registry, value := withRegistryDown(t, time.Minute)
	var page schemas.Page
	decoded := make(chan error, 1)
	go func() { decoded <- client.DecodeInto(t.Context(), value, &page) }()
	kafkatest.Eventually(t, "a second try", func() bool { return registry.Refused.Load() >= 2 })
	registry.Down.Store(false)
	if err := <-decoded; err != nil || page.DocumentID != "notice" {
		t.Errorf("DecodeInto gave the document %q and %v, want notice", page.DocumentID, err)
	}

	unknown := binary.BigEndian.AppendUint32([]byte{0}, 9999)
	if _, err := client.Decode(t.Context(), unknown); !events.IsBadRecord(err) {
		t.Errorf("Decode of an id that the registry lacks gave %v, want a fault of the record", err)
	}
}

func TestACommandGivesUpOnARegistryThatStaysDown(t *testing.T) {
	t.Parallel()
	client, _, value := withRegistryDown(t, 200*time.Millisecond)
	_, err := client.Decode(t.Context(), value)
	if err == nil || events.IsBadRecord(err) || !strings.Contains(err.Error(), "connect_timeout") {
		t.Errorf("Decode gave %v, want an error that names connect_timeout and does not blame the record", err)
	}
}

func TestAReadToTheEndWaitsForWhatAnOpenTransactionHoldsBack(t *testing.T) {
	t.Parallel()
	for name, read := range map[string]func(context.Context, *events.Client, string, events.Visit) error{
		"ReadPartition": func(ctx context.Context, c *events.Client, topic string, visit events.Visit) error {
			return c.ReadPartition(ctx, topic, 0, visit)
		},
		"ReadFrom": func(ctx context.Context, c *events.Client, topic string, visit events.Visit) error {
			return c.ReadFrom(ctx, topic, events.Offsets{}, visit)
		},
		"Scan": func(ctx context.Context, c *events.Client, topic string, visit events.Visit) error {
			return c.Scan(ctx, consumer.Scan{Topic: topic}, visit)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := kafkatest.New(t)
			topic := s.Config.Topics.DeadLetters
			s.CreateTopic(topic, 1)
			s.Produce(&kgo.Record{Topic: topic, Value: []byte("before")})
			end := s.Begin(&kgo.Record{Topic: topic, Value: []byte("aborted")})
			s.Produce(&kgo.Record{Topic: topic, Value: []byte("behind")})
			client, err := events.New(s.Config, s.Log)
			fixture.Must(t, err)
			defer client.Close()
			var got []string
			fixture.Must(t, read(t.Context(), client, topic, func(r consumer.Record) error {
				if got == nil {
					end(kgo.TryAbort)
				}
				got = append(got, string(r.Value))
				return nil
			}))
			if want := []string{"before", "behind"}; !slices.Equal(got, want) {
				t.Errorf("%s visited %q, want %q", name, got, want)
			}
		})
	}
}
