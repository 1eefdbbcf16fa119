package kafkatest

import (
	"errors"
	"fmt"
	"net"
	"syscall"
	"time"
)

// FreeAddress returns a loopback address that refuses connections until a server listens on it. No other test, in
// this process or another, is given the same.
func FreeAddress() string {
	port, err := reservePort([4]byte{127, 0, 0, 2})
	if err != nil {
		panic(fmt.Errorf("reserve a port: %w", err))
	}
	return fmt.Sprintf("127.0.0.2:%d", port)
}

// reservePort binds a socket that never listens and is never closed. The kernel then offers its port to nobody, but
// lets a server that asks for it listen there.
//
// Listening and closing would not do: a process that another test is just starting has a copy of each socket until it
// runs its program, and keeps the port taken.
func reservePort(host [4]byte) (int, error) {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return 0, err
	}
	syscall.CloseOnExec(socket)
	if err := syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1); err != nil {
		return 0, err
	}
	if err := syscall.Bind(socket, &syscall.SockaddrInet4{Addr: host}); err != nil {
		return 0, err
	}
	bound, err := syscall.Getsockname(socket)
	if err != nil {
		return 0, err
	}
	return bound.(*syscall.SockaddrInet4).Port, nil
}

// ListenWhenFree waits for an address's last listener to go. That is a server that has just been closed, or the same
// test in another run on this machine.
func ListenWhenFree(address string) (net.Listener, error) {
	deadline := time.Now().Add(2 * time.Minute)
	for {
		listener, err := net.Listen("tcp", address)
		if !errors.Is(err, syscall.EADDRINUSE) || time.Now().After(deadline) {
			return listener, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}
