package edge

import (
	"crypto/tls"
	"net"
)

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
