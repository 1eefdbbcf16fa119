package kafkatest

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"sync/atomic"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// relay passes one connection's requests and answers on, until either end closes it or a fault does.
func (p *Proxy) relay(client net.Conn, target string) {
	defer p.clients.Delete(client)
	defer client.Close()
	broker, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	defer broker.Close()

	var loseAnswer atomic.Bool
	p.running.Go(func() {
		defer client.Close()
		for answer := readFrame(broker); answer != nil && !loseAnswer.Load(); answer = readFrame(broker) {
			p.Answered.Add(int64(len(answer)))
			if _, err := client.Write(p.redirect(answer)); err != nil {
				return
			}
		}
	})
	for request := readFrame(client); request != nil; request = readFrame(client) {
		if keyOf(request) == kmsg.JoinGroup {
			p.Joins.Add(1)
		}
		if keyOf(request) == kmsg.AddOffsetsToTxn && p.RefuseCommits.Load() {
			p.RefusedCommits.Add(1)
			return
		}
		if keyOf(request) == kmsg.EndTxn && takeOne(&p.LoseCommitAcks) {
			loseAnswer.Store(true)
		}
		if body, ok := ourWrite(request); ok {
			if !asksAllReplicas(body) {
				p.WeakWrites.Add(1)
			}
			p.keepCopy(request, body)
			if p.RefuseWrites.Load() {
				return
			}
			if takeOne(&p.LoseAcks) {
				loseAnswer.Store(true)
			}
		}
		if _, err := broker.Write(request); err != nil {
			return
		}
	}
}

// takeOne counts down, and reports whether there was one to take.
func takeOne(count *atomic.Int64) bool {
	n := count.Load()
	return n > 0 && count.CompareAndSwap(n, n-1)
}

// asksAllReplicas reads the start of a write: a transactional id, whose length is -1 if there is none, and acks.
func asksAllReplicas(body []byte) bool {
	idLength := max(0, int16(binary.BigEndian.Uint16(body)))
	return bytes.HasPrefix(body[2+idLength:], []byte("\xff\xff"))
}

// redirect puts the proxy's addresses in place of the brokers' in an answer, so that clients come back to this proxy.
// The two hosts are equally long, so no length in the answer changes.
func (p *Proxy) redirect(answer []byte) []byte {
	for _, r := range p.routes {
		answer = bytes.ReplaceAll(answer, onTheWire(r.target), onTheWire(r.listener.Addr().String()))
	}
	return answer
}

// onTheWire gives an address as every answer has it: the host, and then the port in four bytes.
func onTheWire(address string) []byte {
	parsed := netip.MustParseAddrPort(address)
	return binary.BigEndian.AppendUint32([]byte(parsed.Addr().String()), uint32(parsed.Port()))
}

func keyOf(request []byte) kmsg.Key { return kmsg.Key(binary.BigEndian.Uint16(request[4:])) }

// ourWrite reports whether a request is a Produce with regstream's client id, and returns what follows that.
func ourWrite(request []byte) (body []byte, ok bool) {
	body, ok = bytes.CutPrefix(request[min(12, len(request)):], []byte("\x00\x09regstream"))
	return body, ok && keyOf(request) == kmsg.Produce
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
