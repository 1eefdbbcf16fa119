package bench

import (
	"context"
	"fmt"
	"slices"
	"time"

	"regstream/config"
	"regstream/internal/retry"
)

const (
	warmUpPages   = 12
	mostLongPages = 400
)

// measurement fills in a row, a phase at a time.
type measurement struct {
	setup   Setup
	load    *load
	service *service
	row     Row

	pagesInDuration int // as guessed from the warm-up
}

type phase struct {
	name string
	run  func(context.Context) error
}

func (m *measurement) phases() []phase {
	start, warmUp, backlog := phase{"start", m.start}, phase{"warm-up", m.warmUp}, phase{"backlog", m.backlog}
	switch m.setup.Suite {
	case Processes:
		return []phase{start, backlog} // with no warm-up's guess, each set-up gets every page once
	case Versions:
		return []phase{{"start", m.startBothTiers}, {"new version", m.newVersion}}
	}
	return []phase{
		start, warmUp, backlog,
		{"trickle", m.trickle}, {"80% load", m.loaded}, {"long document", m.besideLong}, {"idle", m.idle},
	}
}

func (m *measurement) run(ctx context.Context) error {
	for _, phase := range m.phases() {
		m.setup.Log.Info("measuring", "set-up", m.setup.Name, "phase", phase.name)
		if err := phase.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", phase.name, err)
		}
	}
	return nil
}

// start waits for the processes to start and to share out the partitions.
func (m *measurement) start(ctx context.Context) error {
	if _, err := m.load.burst(ctx, warmUpPages); err != nil {
		return err
	}
	if m.setup.Processes > 1 {
		retry.Sleep(ctx, 3*time.Second)
	}
	return nil
}

func (m *measurement) warmUp(ctx context.Context) error {
	times, err := m.load.burst(ctx, warmUpPages)
	if err != nil {
		return err
	}
	took := max(slices.Max(times), time.Millisecond)
	m.pagesInDuration = int(warmUpPages * m.setup.Duration / took)
	return nil
}

func (m *measurement) backlog(ctx context.Context) error {
	rounds := max(1, m.pagesInDuration/len(m.setup.Pages))
	before := m.service.cpu()
	times, err := m.load.burst(ctx, rounds*len(m.setup.Pages))
	if err != nil {
		return err
	}
	m.row.CPUPerPage = m.cpuSince(before) / float64(len(times))
	m.row.PagesPerSecond = float64(len(times)) / slices.Max(times).Seconds()
	m.row.PeakMB = m.service.peakMB()
	return nil
}

func (m *measurement) trickle(ctx context.Context) error {
	stagesBefore := m.service.stages(ctx)
	before := m.service.cpu()
	times, err := m.load.oneByOne(ctx, m.setup.Duration)
	if err != nil {
		return err
	}
	m.row.TrickleCPU = m.cpuSince(before) / float64(len(times))
	m.row.Trickle = latencyOf(times)
	m.row.Stages = m.service.stages(ctx).since(stagesBefore, len(times))
	return nil
}

func (m *measurement) loaded(ctx context.Context) error {
	times, err := m.load.paced(ctx, 0.8*m.row.PagesPerSecond, m.setup.Duration)
	if err != nil {
		return err
	}
	m.row.Loaded = latencyOf(times)
	return nil
}

func (m *measurement) besideLong(ctx context.Context) error {
	pages := min(mostLongPages, 1+int(3*m.row.PagesPerSecond*m.setup.Duration.Seconds()))
	times, err := m.load.besideLong(ctx, pages, config.Default().Topics.Partitions)
	if err != nil {
		return err
	}
	m.row.Beside = Beside{Pages: pages, Page: milliseconds(times[0]), Document: milliseconds(times[1])}
	m.row.PeakMB = m.service.peakMB()
	return nil
}

func (m *measurement) idle(ctx context.Context) error {
	retry.Sleep(ctx, m.setup.Duration/5) // for the last commits
	before := m.service.cpu()
	retry.Sleep(ctx, m.setup.Duration)
	m.row.IdleCPU = 100 * m.cpuSince(before) / milliseconds(m.setup.Duration)
	return ctx.Err()
}

// cpuSince gives the service's CPU time in milliseconds, less an earlier reading.
func (m *measurement) cpuSince(before time.Duration) float64 {
	return milliseconds(m.service.cpu() - before)
}
