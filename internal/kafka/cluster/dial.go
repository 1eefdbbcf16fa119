package cluster

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/apiversions"
)

// dial gives kafka-go a connection that is secured and signed in already, and that stays so.
func (c *Cluster) dial(ctx context.Context, _, address string) (net.Conn, error) {
	conn, life, err := c.open(ctx, address)
	if err != nil || life <= 0 {
		return conn, err
	}
	reopen := func(ctx context.Context) (net.Conn, time.Duration, error) { return c.open(ctx, address) }
	return newSession(conn, life, reopen, c.log), nil
}

// open connects to a broker and signs in. life is how long the broker will serve the connection, or 0 for no limit.
func (c *Cluster) open(ctx context.Context, address string) (conn net.Conn, life time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, 0, err
	}
	keep := context.AfterFunc(ctx, func() { _ = socket.SetDeadline(time.Now()) })
	conn, life, err = c.signIn(ctx, socket, address)
	if !keep() && err == nil {
		err = ctx.Err()
	}
	if err != nil {
		_ = socket.Close()
		return nil, 0, err
	}
	return conn, life, nil
}

func (c *Cluster) signIn(ctx context.Context, socket net.Conn, address string) (net.Conn, time.Duration, error) {
	host, _, _ := net.SplitHostPort(address)
	conn, err := c.credentials.Secure(ctx, socket, host)
	if err != nil || !c.credentials.UsesSASL() {
		return conn, 0, err
	}
	speaker, _, err := agreeVersions(conn)
	if err != nil {
		return nil, 0, err
	}
	life, err := c.credentials.SignIn(ctx, speaker)
	return conn, life, err
}

// agreeVersions asks a broker which versions of the requests it takes, and returns a connection that uses them.
func agreeVersions(conn net.Conn) (*protocol.Conn, map[protocol.ApiKey]int16, error) {
	speaker := protocol.NewConn(conn, clientID)
	message, err := speaker.RoundTrip(new(apiversions.Request))
	if err != nil {
		return nil, nil, err
	}
	answer := message.(*apiversions.Response)
	if answer.ErrorCode != 0 {
		return nil, nil, fmt.Errorf("ask for the broker's versions: %w", kafka.Error(answer.ErrorCode))
	}
	versions := map[protocol.ApiKey]int16{}
	for _, offer := range answer.ApiKeys {
		key := protocol.ApiKey(offer.ApiKey)
		versions[key] = key.SelectVersion(offer.MinVersion, offer.MaxVersion)
	}
	speaker.SetVersions(versions)
	return speaker, versions, nil
}
