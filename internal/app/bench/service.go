package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"regstream/config"
)

// service is the processes that are being measured.
type service struct {
	processes []*exec.Cmd
	addresses []string // of their metrics
	running   sync.WaitGroup
	stopping  atomic.Bool
}

// start gives each process the settings as variables. fail is told of one that ends before it is stopped.
func start(
	cfg config.Config, command []string, n int, collector string, fail context.CancelCauseFunc,
) (*service, error) {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "REGSTREAM_") || strings.HasPrefix(entry, "OTEL_")
	})
	defaults := config.Default()
	for i, setting := range cfg.Settings() {
		if setting.String() != defaults.Settings()[i].String() && setting.Key != "http" {
			env = append(env, setting.Variable()+"="+setting.String())
		}
	}
	s := new(service)
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, errors.Join(err, s.stop())
		}
		address := listener.Addr().String()
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Env = append(slices.Clip(env), "REGSTREAM_HTTP="+address, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector)
		cmd.Stderr = os.Stderr
		cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		if err := errors.Join(listener.Close(), cmd.Start()); err != nil {
			return nil, errors.Join(err, s.stop())
		}
		s.processes = append(s.processes, cmd)
		s.addresses = append(s.addresses, address)
		s.running.Go(func() {
			_ = cmd.Wait() // ProcessState says how it ended
			if !s.stopping.Load() {
				fail(fmt.Errorf("the service stopped: %s", cmd.ProcessState))
			}
		})
	}
	return s, nil
}

func (s *service) stop() (err error) {
	s.stopping.Store(true)
	for _, cmd := range s.processes {
		if killed := cmd.Process.Kill(); !errors.Is(killed, os.ErrProcessDone) {
			err = errors.Join(err, killed)
		}
	}
	s.running.Wait()
	return err
}

// sum adds up what a file in /proc says of each process.
func (s *service) sum(file string, read func(text string) string) (total float64) {
	for _, cmd := range s.processes {
		// If the process is gone, the run fails for that.
		data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", cmd.Process.Pid, file))
		for field := range strings.FieldsSeq(read(string(data))) {
			value, _ := strconv.ParseFloat(field, 64)
			total += value
		}
	}
	return total
}

var (
	cpuTicks  = regexp.MustCompile(`.*\)(?: \S+){11} (\d+ \d+)|$`)
	peakKB    = regexp.MustCompile(`VmHWM:\s*(\d+)|$`)
	stageSums = regexp.MustCompile(`regstream_stage_duration_seconds_sum\{stage="(.*)"\} (.*)`)
)

// cpu is user and system time, which Linux counts in hundredths of a second.
func (s *service) cpu() time.Duration {
	ticks := s.sum("stat", func(text string) string { return cpuTicks.FindStringSubmatch(text)[1] })
	return time.Duration(ticks) * 10 * time.Millisecond
}

func (s *service) peakMB() float64 {
	return s.sum("status", func(text string) string { return peakKB.FindStringSubmatch(text)[1] }) * 1024 / 1e6
}

// totals are the seconds that pages have spent in each stage.
type totals map[string]float64

// stages is empty for a service that has no such metrics.
func (s *service) stages(ctx context.Context) totals {
	sums := totals{}
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 5 * time.Second}
	for _, address := range s.addresses {
		url := "http://" + address + "/metrics"
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil) // the URL is sound
		response, err := client.Do(request)
		if err != nil {
			continue
		}
		text, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		for _, m := range stageSums.FindAllStringSubmatch(string(text), -1) {
			seconds, _ := strconv.ParseFloat(m[2], 64)
			sums[m[1]] += seconds
		}
	}
	return sums
}

// since gives a page's mean milliseconds in each stage.
func (t totals) since(before totals, pages int) map[string]float64 {
	for stage, seconds := range t {
		t[stage] = milliseconds(time.Duration((seconds - before[stage]) / float64(pages) * float64(time.Second)))
	}
	return t
}
