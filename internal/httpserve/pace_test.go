package httpserve_test

import (
	"bufio"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"regstream/internal/httpserve"
)

// pipeListener accepts connections in memory, which lets synctest run their clock.
type pipeListener chan net.Conn

func (l pipeListener) Accept() (net.Conn, error) {
	connection, open := <-l
	if !open {
		return nil, net.ErrClosed
	}
	return connection, nil
}

func (l pipeListener) Close() error {
	close(l)
	return nil
}

func (l pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

// countThenWork reads the body, and answers after a minute's work.
func countThenWork(w http.ResponseWriter, r *http.Request) {
	n, err := io.Copy(io.Discard, r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	_, _ = r.Body.Read(make([]byte, 1)) // decoders may ask again after the end
	select {
	case <-time.After(time.Minute):
		fmt.Fprintln(w, n, "bytes")
	case <-r.Context().Done():
		fmt.Fprintln(w, "cancelled")
	}
}

func TestABodyMustKeepUpTheMinimumRate(t *testing.T) {
	const tooSlow = "it was sent too slowly, and fell 30s behind the minimum of 16 KiB a second\n"
	for _, c := range []struct {
		name        string
		first, each int // bytes at once, and then in each of 20 pieces
		pause       time.Duration
		want        string
	}{
		{"a byte every 20 s", 0, 1, 20 * time.Second, tooSlow},
		{"a trickle after a fast start", 10 << 20, 1, 20 * time.Second, tooSlow},
		{"half the rate", 0, 80 << 10, 10 * time.Second, tooSlow},
		{"a stall", 0, 1 << 20, 31 * time.Second, tooSlow},
		{"a slow line", 0, 200 << 10, 10 * time.Second, "4096000 bytes\n"},
		{"bursts", 0, 1 << 20, 29 * time.Second, "20971520 bytes\n"},
		{"a small body in pieces", 0, 10, time.Second, "200 bytes\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				listener := make(pipeListener)
				server := &http.Server{Handler: http.HandlerFunc(countThenWork)}
				defer httpserve.Serve(listener, server, 0, slog.New(slog.DiscardHandler))()
				client, accepted := net.Pipe()
				listener <- accepted
				sent := make(chan struct{})
				go func() {
					defer close(sent)
					fmt.Fprintf(client, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n",
						c.first+20*c.each)
					fmt.Fprint(client, strings.Repeat("x", c.first))
					for range 20 {
						time.Sleep(c.pause)
						fmt.Fprint(client, strings.Repeat("x", c.each))
					}
				}()

				answer, err := http.ReadResponse(bufio.NewReader(client), nil)
				if err != nil {
					t.Fatal(err)
				}
				defer answer.Body.Close()
				got, _ := io.ReadAll(answer.Body)
				if string(got) != c.want {
					t.Errorf("the answer is %q, want %q", got, c.want)
				}
				<-sent
			})
		})
	}
}
