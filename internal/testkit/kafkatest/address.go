package kafkatest

import (
	"net"
	"sync"
)

// promised has the addresses that FreeAddress gave. The kernel may offer one again before its server has started.
var promised sync.Map

// FreeAddress returns a loopback address that nothing listens on. It is on a host of its own in 127/8, so that no
// outgoing connection, which comes from 127.0.0.1, takes its port before or between its uses.
func FreeAddress() string {
	for {
		listener, err := net.Listen("tcp", "127.0.0.2:0")
		if err != nil {
			panic(err)
		}
		address := listener.Addr().String()
		_ = listener.Close()
		if _, taken := promised.LoadOrStore(address, nil); !taken {
			return address
		}
	}
}
