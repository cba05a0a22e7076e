// Package edge puts TLS and the PROXY protocol in front of a listener, and finds the client behind a proxy.
package edge

import (
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"fmt"
	"net"
	"net/netip"
	"sync/atomic"
)

// Config says what comes before a listener's own protocol.
type Config struct {
	// Proxies must start each connection with a PROXY header. Nobody else may.
	Proxies []netip.Prefix
	// Keyring, if set, turns TLS on.
	Keyring *Keyring
}

// Listen returns a listener whose Accept never waits for a client: a header or a
// handshake is read when the connection is first used.
func Listen(listener net.Listener, config Config) net.Listener {
	if len(config.Proxies) > 0 {
		listener = proxyListener{listener, config.Proxies}
	}
	if k := config.Keyring; k != nil {
		current := func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return k.current.Load(), nil }
		// With no ALPN there is no HTTP/2, over which a WebSocket cannot be taken from the server.
		listener = tls.NewListener(listener, &tls.Config{GetCertificate: current, MinVersion: tls.VersionTLS12})
	}
	return listener
}

// Keyring holds a certificate that can change while listeners use it.
type Keyring struct {
	current atomic.Pointer[tls.Certificate]
}

// Load reads PEM files. If that fails, the certificate stays as it was.
func (k *Keyring) Load(certificate, key string) error {
	pair, err := tls.LoadX509KeyPair(certificate, key)
	if err != nil {
		return fmt.Errorf("cannot use the certificate %s with the key %s: %w", certificate, key, err)
	}
	k.current.Store(&pair)
	return nil
}

// Fingerprint names the certificate in use, for [Pinned].
func (k *Keyring) Fingerprint() string { return fingerprint(k.current.Load().Certificate[0]) }

func fingerprint(der []byte) string {
	sum := sha256.Sum256(der)
	return hex.EncodeToString(sum[:])
}

// Pinned returns a client's settings that trust one certificate, whatever names it has.
// It is for programs on the server's own machine.
func Pinned(want string) *tls.Config {
	return &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(state tls.ConnectionState) error {
		if got := fingerprint(state.PeerCertificates[0].Raw); got != want {
			return fmt.Errorf("the server's certificate is %s, not %s", got, want)
		}
		return nil
	}}
}

// Socket returns the connection that lies under all of this package's layers. It never waits.
func Socket(conn net.Conn) net.Conn {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	switch layer := conn.(type) {
	case *proxiedConn:
		return layer.Conn
	case *watchedConn:
		return layer.TCPConn
	}
	return conn
}

// SetSendBuffer bounds what the kernel holds for a client. Left alone it takes megabytes, and so
// hides a slow reader from whoever writes.
func SetSendBuffer(conn net.Conn, size int) {
	if socket, ok := Socket(conn).(*net.TCPConn); ok {
		_ = socket.SetWriteBuffer(size) // it fails only for a socket that has closed
	}
}

// Unwrap returns the plain socket of a connection, unless it has TLS. It waits for a PROXY header,
// if there must be one.
func Unwrap(conn net.Conn) (net.Conn, error) {
	switch layer := conn.(type) {
	case *proxiedConn:
		return layer.Unwrap()
	case *watchedConn:
		return layer.TCPConn, nil
	}
	return conn, nil
}
