package kafkatest

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
)

// Proxy stands between the clients and the broker.
type Proxy struct {
	// LoseAcks is how many of regstream's coming writes are stored by the broker, but never acknowledged.
	LoseAcks atomic.Int64
	// RefuseWrites, while set, drops the connection of each of regstream's writes before the broker sees it.
	RefuseWrites atomic.Bool
	// WeakWrites counts regstream's writes that did not ask for all replicas, which one node could not show otherwise.
	WeakWrites atomic.Int64

	copies   sync.Map // by topic: the write that was copied, or nil. See [Proxy.Copy]
	listener net.Listener
	target   string
	clients  sync.Map // net.Conn to nothing
	running  sync.WaitGroup
}

func newProxy(target string) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{listener: listener, target: target}
	p.running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				p.Cut()
				return
			}
			p.clients.Store(client, nil)
			p.running.Go(func() { p.relay(client) })
		}
	})
	return p, nil
}

// Address is where clients connect.
func (p *Proxy) Address() string { return p.listener.Addr().String() }

// Cut closes every connection.
func (p *Proxy) Cut() {
	for client := range p.clients.Range {
		_ = client.(net.Conn).Close()
	}
}

// Copy keeps regstream's next write to each of some topics. The function that it returns sends the copies to the broker,
// as a process would that was paused with those writes in hand, and says how many it sent.
func (p *Proxy) Copy(topics ...string) (sendLate func() (int, error)) {
	for _, topic := range topics {
		p.copies.Store(topic, (*[]byte)(nil))
	}
	return func() (sent int, err error) {
		broker, err := net.Dial("tcp", p.target)
		if err != nil {
			return 0, err
		}
		defer broker.Close()
		for _, topic := range topics {
			if request, _ := p.copies.Load(topic); request.(*[]byte) != nil {
				if _, err := broker.Write(*request.(*[]byte)); err != nil || readFrame(broker) == nil {
					return sent, fmt.Errorf("no answer to a late write: %w", cmp.Or(err, io.EOF))
				}
				sent++
			}
		}
		return sent, nil
	}
}

func (p *Proxy) close() {
	_ = p.listener.Close()
	p.running.Wait()
}

func (p *Proxy) relay(client net.Conn) {
	defer p.clients.Delete(client)
	defer client.Close()
	broker, err := net.Dial("tcp", p.target)
	if err != nil {
		return
	}
	defer broker.Close()

	var loseAnswer atomic.Bool
	p.running.Go(func() {
		defer client.Close()
		for answer := readFrame(broker); answer != nil && !loseAnswer.Load(); answer = readFrame(broker) {
			if _, err := client.Write(answer); err != nil {
				return
			}
		}
	})
	for request := readFrame(client); request != nil; request = readFrame(client) {
		if rest, ok := ourWrite(request); ok {
			if !bytes.HasPrefix(rest, []byte("\xff\xff\xff\xff")) { // no transactional id, and acks of -1
				p.WeakWrites.Add(1)
			}
			for topic, earlier := range p.copies.Range {
				if earlier.(*[]byte) == nil && bytes.Contains(rest[:min(len(rest), 300)], []byte(topic.(string))) {
					p.copies.CompareAndSwap(topic, earlier, new(request))
				}
			}
			if p.RefuseWrites.Load() {
				return
			}
			if n := p.LoseAcks.Load(); n > 0 && p.LoseAcks.CompareAndSwap(n, n-1) {
				loseAnswer.Store(true)
			}
		}
		if _, err := broker.Write(request); err != nil {
			return
		}
	}
}

// ourWrite reports whether a request is a Produce with regstream's client id, and returns what follows that.
func ourWrite(request []byte) (rest []byte, ok bool) {
	rest, ok = bytes.CutPrefix(request[min(12, len(request)):], []byte("\x00\x09regstream"))
	return rest, ok && binary.BigEndian.Uint16(request[4:]) == 0
}

// readFrame returns a request or an answer with its length prefix, or nil at the end of the connection.
func readFrame(conn net.Conn) []byte {
	frame := make([]byte, 4)
	if _, err := io.ReadFull(conn, frame); err != nil {
		return nil
	}
	size := binary.BigEndian.Uint32(frame)
	if size < 4 || size > 1<<28 { // not Kafka's protocol: TLS, perhaps
		return nil
	}
	frame = append(frame, make([]byte, size)...)
	if _, err := io.ReadFull(conn, frame[4:]); err != nil {
		return nil
	}
	return frame
}
