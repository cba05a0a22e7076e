package edge

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	proxyproto "github.com/pires/go-proxyproto"
)

const (
	headerTimeout = 5 * time.Second
	// A header of version 1 is a line, and one of version 2 says its size in a prefix.
	shortestHeader, longestLine, prefixSize = 15, 107, 16
)

type proxyListener struct {
	net.Listener
	proxies []netip.Prefix
}

func (l proxyListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	from := conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()
	if slices.ContainsFunc(l.proxies, func(p netip.Prefix) bool { return p.Contains(from) }) {
		return &proxiedConn{Conn: conn, client: conn.RemoteAddr()}, nil
	}
	return conn, nil
}

// proxiedConn is a connection that starts with a PROXY header.
type proxiedConn struct {
	net.Conn
	once   sync.Once
	client net.Addr
	named  bool // the header had a client
	err    error
}

// Unwrap waits for the header, and returns the socket, with nothing more read from it.
func (p *proxiedConn) Unwrap() (net.Conn, error) {
	p.once.Do(func() {
		defer time.AfterFunc(headerTimeout, func() { _ = p.Close() }).Stop()
		header, err := readHeader(p.Conn)
		if err != nil {
			p.err = fmt.Errorf("the proxy at %s sent no valid PROXY header: %w", p.client, err)
		} else if header.Command.IsProxy() && header.SourceAddr != nil {
			p.client, p.named = header.SourceAddr, true
		}
	})
	return p.Conn, p.err
}

// RemoteAddr waits for the header, and returns the address of the proxy's client.
func (p *proxiedConn) RemoteAddr() net.Addr {
	_, _ = p.Unwrap() // Read reports the error
	return p.client
}

func (p *proxiedConn) Read(b []byte) (int, error) {
	if _, err := p.Unwrap(); err != nil {
		return 0, err
	}
	return p.Conn.Read(b)
}

// readHeader takes exactly the header before parsing it, as the parser would read
// past it, and mistakes a part of one for none.
func readHeader(r io.Reader) (*proxyproto.Header, error) {
	var (
		header []byte
		err    error
	)
	more := func(n int) {
		header = append(header, make([]byte, n)...)
		_, err = io.ReadFull(r, header[len(header)-n:])
	}
	more(shortestHeader)
	switch {
	case err != nil:
	case bytes.HasPrefix(header, proxyproto.SIGV1):
		for err == nil && header[len(header)-1] != '\n' && len(header) < longestLine {
			more(1)
		}
	case bytes.HasPrefix(header, proxyproto.SIGV2):
		more(prefixSize - shortestHeader)
		if err == nil {
			more(int(binary.BigEndian.Uint16(header[prefixSize-2:])))
		}
	default:
		err = errors.New("it has no signature")
	}
	if err != nil {
		return nil, err
	}
	return proxyproto.Read(bufio.NewReaderSize(bytes.NewReader(header), len(header)))
}
