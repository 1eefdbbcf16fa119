package service_test

import (
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/app/service"
	pagetier "regstream/internal/page"
	"regstream/internal/telemetry"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

const duty = "1. A bank must report every suspicious transaction to the Authority within three days."

// space has a pages topic of one partition.
func space(t *testing.T) *kafkatest.Space {
	t.Helper()
	s := kafkatest.New(t)
	s.Config.Device = "cpu"
	s.CreateTopic(s.Config.Topics.Pages, 1)
	return s
}

func build(t *testing.T, s *kafkatest.Space) service.Service {
	t.Helper()
	model, err := pagetier.Open(t.Context(), s.Config, s.Log)
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, model.Close()) })
	meters, metrics, err := telemetry.NewMetrics()
	fixture.Must(t, err)
	return service.Service{Config: s.Config, Model: model, Log: s.Log, Meters: meters, Metrics: metrics}
}

func start(t *testing.T, s *kafkatest.Space) (stop func()) {
	t.Helper()
	return kafkatest.Background(t, build(t, s).Run)
}

func page(t *testing.T, number int, text string, change ...func(*schemas.Page)) *kgo.Record {
	t.Helper()
	p := schemas.Page{DocumentID: "notice", PageNumber: number, Text: text}
	for _, change := range change {
		change(&p)
	}
	value, err := json.Marshal(p)
	fixture.Must(t, err)
	return &kgo.Record{Key: []byte(p.DocumentID), Value: value}
}

// get returns 0 if nothing answers.
func get(s *kafkatest.Space, path string) (status int, body string) {
	response, err := http.Get("http://" + s.Config.HTTP + path)
	if err != nil {
		return 0, ""
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}
