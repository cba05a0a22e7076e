package cluster

import (
	"io"
	"net"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
)

// awaitDelivery waits until a message gets from one peer to another. Those sent too early are lost.
func awaitDelivery(t *testing.T, from, to peer) {
	t.Helper()
	until(t, "a message arrives", func() bool {
		from.Publish(to.self, []byte("again"))
		return len(to.heard) > 0
	})
}

// relay passes connections on to a server. It returns its URL, and the clients' ends as they come.
func relay(t *testing.T, to *server.Server) (url string, clients <-chan net.Conn) {
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	accepted := make(chan net.Conn, 100)
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			upstream, err := new(net.Dialer).DialContext(t.Context(), "tcp", to.Addr().String())
			if err != nil {
				_ = client.Close()
				return
			}
			accepted <- client
			go pass(client, upstream)
			go pass(upstream, client)
		}
	}()
	return "nats://" + listener.Addr().String(), accepted
}

func TestAClientThatClosesForGoodIsReplaced(t *testing.T) {
	t.Parallel()
	s := startNATS(t, &server.Options{})
	url, clients := relay(t, s)
	a, b := join(t, url, "vale", 1), join(t, s.ClientURL(), "vale", 2)

	must(io.WriteString(<-clients, "-ERR 'Maximum Payload Violation'\r\n"))
	until(t, "it dials again", func() bool { return len(clients) > 0 })
	awaitDelivery(t, a, b)
	awaitDelivery(t, b, a)
	until(t, "it says that it is connected", a.Connected)
}

func TestABusRecoversFromRefusals(t *testing.T) {
	t.Parallel()
	nothing := &server.SubjectPermission{Deny: []string{">"}}
	for name, refused := range map[string]*server.User{
		"password":  {Username: "ada", Password: "changed"},
		"subscribe": {Username: "ada", Password: "hush", Permissions: &server.Permissions{Subscribe: nothing}},
		"publish":   {Username: "ada", Password: "hush", Permissions: &server.Permissions{Publish: nothing}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// With a system account, NATS races with itself when a reload drops a client that is sending.
			options := &server.Options{NoSystemAccount: true, Users: []*server.User{
				{Username: "ada", Password: "hush"}, {Username: "bo", Password: "hush"},
			}}
			s := startNATS(t, options)
			allowing, refusing := options.Clone(), options.Clone()
			refusing.Users[0] = refused
			address := s.Addr().String()
			a, b := join(t, "nats://ada:hush@"+address, "vale", 1), join(t, "nats://bo:hush@"+address, "vale", 2)

			must(0, s.ReloadOptions(refusing))
			until(t, "it has been refused again", func() bool {
				a.Publish(99, nil)
				return must(s.Varz(nil)).TotalConnections >= 4
			})
			if a.Connected() {
				t.Error("it says that it is connected")
			}
			must(0, s.ReloadOptions(allowing))
			awaitDelivery(t, b, a)
			awaitDelivery(t, a, b)
		})
	}
}
