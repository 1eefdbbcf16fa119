package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// ErrPrivate is wrapped by the guard's refusals.
var ErrPrivate = errors.New("is a private or loopback address; if that is meant, add it to fetch.allow")

// network is the outside world, which tests replace.
type network struct {
	lookUp func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial   func(ctx context.Context, network, address string) (net.Conn, error)
	proxy  func(*http.Request) (*url.URL, error)
}

// guard is a transport that connects only to public addresses. It dials the very address that it has checked, so a
// name can't be pointed elsewhere in between, and it sees each redirect as a request of its own.
type guard struct {
	network
	allowed         []string
	direct, proxied *http.Transport
}

func newGuard(n network, allowed []string) *guard {
	g := &guard{network: n, allowed: allowed}
	g.direct = &http.Transport{
		DialContext: g.dialChecked, ForceAttemptHTTP2: true, MaxIdleConns: 64, IdleConnTimeout: time.Minute,
		TLSHandshakeTimeout: 30 * time.Second, ResponseHeaderTimeout: time.Minute,
	}
	g.proxied = g.direct.Clone()
	g.proxied.DialContext = n.dial
	g.proxied.Proxy = n.proxy
	return g
}

func (g *guard) close() {
	g.direct.CloseIdleConnections()
	g.proxied.CloseIdleConnections()
}

func (g *guard) RoundTrip(request *http.Request) (*http.Response, error) {
	proxy, err := g.proxy(request)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return g.direct.RoundTrip(request)
	}
	// The proxy does the connecting. Where only it can resolve names, it must also do the refusing.
	if _, err := g.resolve(request.Context(), Address(request.URL)); errors.Is(err, ErrPrivate) {
		return nil, err
	}
	return g.proxied.RoundTrip(request)
}

func (g *guard) dialChecked(ctx context.Context, network, address string) (net.Conn, error) {
	targets, err := g.resolve(ctx, address)
	for i, target := range targets {
		attempt, cancel := ctx, func() {}
		if i < len(targets)-1 { // an unrouted IPv6 address must not use up all the time
			attempt, cancel = context.WithTimeout(ctx, 5*time.Second)
		}
		var connection net.Conn
		connection, err = g.dial(attempt, network, target)
		cancel()
		if err == nil {
			return connection, nil
		}
	}
	return nil, err
}

// resolve gives the places to connect to, unless any of them is private.
func (g *guard) resolve(ctx context.Context, address string) (targets []string, err error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	literal, err := netip.ParseAddr(host)
	found := []netip.Addr{literal}
	if err != nil {
		found, err = g.lookUp(ctx, "ip", host)
		if err != nil {
			return nil, err
		}
	}
	for _, ip := range found {
		ip = ip.Unmap()
		if isPrivate(ip) && !g.allows(host, port, ip) {
			if literal.IsValid() {
				return nil, fmt.Errorf("%s %w", ip, ErrPrivate)
			}
			return nil, fmt.Errorf("%s leads to %s, which %w", host, ip, ErrPrivate)
		}
		targets = append(targets, net.JoinHostPort(ip.String(), port))
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("%s has no address", host)
	}
	return targets, nil
}

func (g *guard) allows(host, port string, ip netip.Addr) bool {
	names := []string{host, net.JoinHostPort(host, port), ip.String(), net.JoinHostPort(ip.String(), port)}
	for _, entry := range g.allowed {
		if prefix, err := netip.ParsePrefix(entry); err == nil && prefix.Contains(ip) {
			return true
		}
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, entry) }) {
			return true
		}
	}
	return false
}

var (
	// Besides what package netip knows: this network, carriers' and clouds' own, protocol use, benchmarks, reserved,
	// and the IPv6 ranges that are local or hide an IPv4 address.
	reserved = prefixes(`0.0.0.0/8 100.64.0.0/10 168.63.129.16/32 192.0.0.0/24 198.18.0.0/15 240.0.0.0/4
		::/96 64:ff9b:1::/48 2001::/32 2002::/16 fec0::/10`)
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

func prefixes(list string) (all []netip.Prefix) {
	for text := range strings.FieldsSeq(list) {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

func isPrivate(ip netip.Addr) bool {
	ip = ip.WithZone("")
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	isReserved := slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(ip) })
	return !ip.IsGlobalUnicast() || ip.IsPrivate() || isReserved
}

// IsLiteral reports whether a host is an address or localhost, and so doesn't depend on anyone's DNS.
func IsLiteral(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || strings.EqualFold(host, "localhost")
}
