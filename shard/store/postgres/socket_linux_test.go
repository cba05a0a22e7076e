package postgres

import (
	"net"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTheOptionsOfTCPReachTheSocket(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	for _, c := range []struct {
		query             string
		level, name, want int
	}{
		{"", unix.SOL_SOCKET, unix.SO_KEEPALIVE, 1},
		{"keepalives=0", unix.SOL_SOCKET, unix.SO_KEEPALIVE, 0},
		{"keepalives_idle=31", unix.IPPROTO_TCP, unix.TCP_KEEPIDLE, 31},
		{"keepalives_interval=7", unix.IPPROTO_TCP, unix.TCP_KEEPINTVL, 7},
		{"keepalives_count=4", unix.IPPROTO_TCP, unix.TCP_KEEPCNT, 4},
		{"tcp_user_timeout=2500", unix.IPPROTO_TCP, unix.TCP_USER_TIMEOUT, 2500},
	} {
		config, err := ParseURL("postgres://u@127.0.0.1/d?" + c.query)
		must(t, err)
		conn, err := config.ConnConfig.DialFunc(t.Context(), "tcp", listener.Addr().String())
		must(t, err)
		socket, err := conn.(*net.TCPConn).SyscallConn()
		must(t, err)
		var got int
		controlErr := socket.Control(func(fd uintptr) { got, err = unix.GetsockoptInt(int(fd), c.level, c.name) })
		must(t, controlErr, err, conn.Close())
		if got != c.want {
			t.Errorf("with %q the socket has %d, not %d", c.query, got, c.want)
		}
	}
}
