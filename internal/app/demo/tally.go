package demo

import (
	"context"
	"time"

	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
)

// tally is what the service's own metrics say so far.
type tally struct {
	finished           int // pages and dead letters
	revisions, refused int
	stages             map[string]time.Duration // a page's mean time in each
}

func count(ctx context.Context, reader *sdkmetric.ManualReader) (tally, error) {
	t := tally{stages: map[string]time.Duration{}}
	var collected metricdata.ResourceMetrics
	if err := reader.Collect(ctx, &collected); err != nil {
		return t, err
	}
	for _, scope := range collected.ScopeMetrics {
		for _, m := range scope.Metrics {
			switch m.Name {
			case "regstream.pages":
				t.finished += sum(m)
			case "regstream.dead_letters":
				t.finished += sum(m)
				t.refused += sum(m)
			case "regstream.assemble.dead_letters":
				t.refused += sum(m)
			case "regstream.assemble.revisions":
				t.revisions = sum(m)
			case "regstream.stage.duration":
				for _, point := range m.Data.(metricdata.Histogram[float64]).DataPoints {
					stage, _ := point.Attributes.Value("stage")
					t.stages[stage.AsString()] = time.Duration(point.Sum / float64(point.Count) * float64(time.Second))
				}
			}
		}
	}
	return t, nil
}

func sum(m metricdata.Metrics) (n int) {
	for _, point := range m.Data.(metricdata.Sum[int64]).DataPoints {
		n += int(point.Value)
	}
	return n
}
