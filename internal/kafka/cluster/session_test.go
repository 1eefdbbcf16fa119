package cluster

import (
	"context"
	"encoding/binary"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"testing"
	"time"
)

func frameOf(body []byte) []byte {
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
}

func TestFramesAreCountedHoweverTheyAreCut(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var stream []byte
		ends := map[int]bool{}
		for range 1 + random.IntN(6) {
			stream = append(stream, frameOf(make([]byte, random.IntN(300)))...)
			ends[len(stream)] = true
		}
		var f frames
		for passed := 0; passed < len(stream); {
			piece := min(1+random.IntN(1<<random.IntN(10)), len(stream)-passed)
			f.pass(stream[passed : passed+piece])
			passed += piece
			if f.isBetween() != ends[passed] {
				t.Fatalf("isBetween() = %t after %d bytes of frames that end at %v", f.isBetween(), passed, ends)
			}
		}
		if f.count != len(ends) {
			t.Fatalf("counted %d frames, want %d", f.count, len(ends))
		}
	}
}

// naming is a server that answers each request of one byte with its own name.
func naming(name byte) net.Conn {
	client, server := net.Pipe()
	go func() {
		for {
			if _, err := io.ReadFull(server, make([]byte, lengthBytes+1)); err != nil {
				return
			}
			_, _ = server.Write(frameOf([]byte{name}))
		}
	}()
	return client
}

func TestASessionMovesOnlyOnceItsAnswersAreRead(t *testing.T) {
	t.Parallel()
	unused := func(context.Context) (net.Conn, time.Duration, error) { return nil, 0, io.EOF }
	s := newSession(naming('a'), time.Hour, unused, slog.New(slog.DiscardHandler))
	defer s.Close()
	request := frameOf([]byte{0})
	write := func(data []byte) {
		if _, err := s.Write(data); err != nil {
			t.Errorf("Write gave %v", err)
		}
	}
	write(request[:2])
	s.offer(naming('b'))
	write(request[2:])
	go write(request)
	for _, want := range []byte("ab") {
		if want == 'b' { // kafka-go reads only after it has written
			for s.written() < 2 {
				time.Sleep(time.Millisecond)
			}
		}
		answer := make([]byte, lengthBytes+1)
		if _, err := io.ReadFull(s, answer); err != nil || answer[lengthBytes] != want {
			t.Fatalf("read %q and %v, want the answer of %c", answer, err, want)
		}
	}
}

func (s *session) written() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests.count
}
