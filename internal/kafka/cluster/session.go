package cluster

import (
	"context"
	"encoding/binary"
	"log/slog"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"regstream/internal/retry"
)

// leastSessionUse keeps a token that is about to expire from making a session renew itself in a tight loop.
const leastSessionUse = 200 * time.Millisecond

// session is a connection that outlasts the broker's connections.max.reauth.ms, and its own token.
//
// A broker closes a connection whose SASL session has expired, and kafka-go's consumer group then rebalances. So well
// before that, a session signs in on a new connection, and moves to it between two requests. A group's membership does
// not depend on the connection. Kafka could also renew the session in place, but only for the same principal, which
// rules out a rotated user and some AWS roles.
type session struct {
	stop context.CancelFunc // ends the renewing

	mutex         sync.Mutex
	changed       sync.Cond // an answer has been read, or the session is closed
	conn          net.Conn
	next          net.Conn // nil, or signed in and waiting to take over
	closed        bool
	requests      frames
	answers       frames
	readDeadline  time.Time
	writeDeadline time.Time
}

// opener connects to one broker, and says how long that will serve the connection.
type opener func(context.Context) (net.Conn, time.Duration, error)

func newSession(conn net.Conn, life time.Duration, open opener, log *slog.Logger) *session {
	ctx, stop := context.WithCancel(context.Background())
	s := &session{conn: conn, stop: stop}
	s.changed.L = &s.mutex
	go s.renew(ctx, life, open, log)
	return s
}

func (s *session) renew(ctx context.Context, life time.Duration, open opener, log *slog.Logger) {
	for life > 0 {
		share := 0.6 + 0.1*rand.Float64() // connections that were opened together renew apart
		retry.Sleep(ctx, max(time.Duration(share*float64(life)), leastSessionUse))
		var conn net.Conn
		err := retry.Do(ctx, log, "renew a session with Kafka", func() (err error) {
			conn, life, err = open(ctx)
			return err
		})
		if err != nil { // the session is closed
			return
		}
		s.offer(conn)
	}
}

func (s *session) offer(conn net.Conn) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed {
		_ = conn.Close()
		return
	}
	if s.next != nil {
		_ = s.next.Close()
	}
	s.next = conn
}

// Write must not be called concurrently, and every request must have an answer: we never write with no acks.
func (s *session) Write(data []byte) (int, error) {
	s.mutex.Lock()
	if s.next != nil && s.requests.isBetween() {
		s.moveOn()
	}
	s.requests.pass(data)
	conn := s.conn
	s.mutex.Unlock()
	return conn.Write(data)
}

// moveOn waits for the answers that are due on the old connection. If reading one fails, kafka-go closes the session.
func (s *session) moveOn() {
	for s.answers.count < s.requests.count && !s.closed {
		s.changed.Wait()
	}
	if s.closed {
		return
	}
	go s.conn.Close() // closing TLS may have to wait for the network
	s.conn = s.next
	s.next = nil
	_ = s.conn.SetReadDeadline(s.readDeadline)
	_ = s.conn.SetWriteDeadline(s.writeDeadline)
}

// Read is called only while an answer is due, so the connection is never replaced under it.
func (s *session) Read(buffer []byte) (int, error) {
	n, err := s.current().Read(buffer)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.answers.pass(buffer[:n])
	s.changed.Broadcast()
	return n, err
}

func (s *session) Close() error {
	s.stop()
	s.mutex.Lock()
	s.closed = true
	s.changed.Broadcast()
	conn, next := s.conn, s.next
	s.mutex.Unlock()
	if next != nil {
		_ = next.Close()
	}
	return conn.Close()
}

func (s *session) current() net.Conn {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.conn
}

func (s *session) LocalAddr() net.Addr  { return s.current().LocalAddr() }
func (s *session) RemoteAddr() net.Addr { return s.current().RemoteAddr() }

func (s *session) SetDeadline(t time.Time) error {
	if err := s.SetReadDeadline(t); err != nil {
		return err
	}
	return s.SetWriteDeadline(t)
}

func (s *session) SetReadDeadline(t time.Time) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.readDeadline = t
	return s.conn.SetReadDeadline(t)
}

func (s *session) SetWriteDeadline(t time.Time) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.writeDeadline = t
	return s.conn.SetWriteDeadline(t)
}

// frames follows one direction of Kafka's protocol, in which each message starts with its length in four bytes.
type frames struct {
	count  int    // of whole messages
	length []byte // the bytes of the current message's length that have passed
	left   int    // of its body, once the length is whole
}

const lengthBytes = 4

func (f *frames) isBetween() bool { return len(f.length) == 0 }

func (f *frames) pass(data []byte) {
	for len(data) > 0 {
		if len(f.length) < lengthBytes {
			f.length = append(f.length, data[0])
			data = data[1:]
			if len(f.length) < lengthBytes {
				continue
			}
			f.left = int(binary.BigEndian.Uint32(f.length))
		}
		body := min(f.left, len(data))
		f.left -= body
		data = data[body:]
		if f.left == 0 {
			f.count++
			f.length = f.length[:0]
		}
	}
}
