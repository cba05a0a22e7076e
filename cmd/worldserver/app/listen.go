package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"syscall"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/cmd/internal/usage"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	netserver "github.com/tickhold/tickhold/net/server"
)

// reservedDescriptors is about how many descriptors the server needs besides its clients'.
const reservedDescriptors = 64

// divideDescriptors returns how many connections the game may have, how many each HTTP listener, and how many may be
// open to be refused, so that however many come, the database and a reload can still open their files.
func divideDescriptors() (game, http, refusals int) {
	files := usage.MaxOpenFiles()
	http = min(max(files/16, 8), 1024)
	refusals = min(http, 256)
	const httpShares = 3 // the two listeners, and the images that one is sending
	return max(files-reservedDescriptors-httpShares*http-refusals, 1), http, refusals
}

// listenAll opens the three listeners, and notes where they are in s.run.
func (s *server) listenAll(ctx context.Context) (game, page, api net.Listener, err error) {
	listen := func(flag, address string) (listener net.Listener, bound string) {
		if err != nil {
			return nil, ""
		}
		if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", address); err != nil {
			err = explainListen(flag, address, err)
			return nil, ""
		}
		s.onStop(noError(func() { _ = listener.Close() })) // whatever served it has usually done so
		return listener, dialable(listener.Addr().(*net.TCPAddr))
	}
	game, s.run.Listen = listen("--listen", s.Server.Listen)
	page, s.run.HTTP = listen("--http", s.Server.HTTP)
	api, s.run.Admin = listen("--admin", s.Server.Admin)
	if err != nil {
		return nil, nil, nil, err
	}
	return s.front(runfile.Game, game), s.front(runfile.HTTP, page), s.front(runfile.Admin, api), nil
}

func explainListen(flag, address string, err error) error {
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("the address %s is already in use; stop what listens there, or choose another with %s",
			address, flag)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	}
	return fmt.Errorf("cannot listen on %s, for %s: %w", address, flag, err)
}

// dialable returns an address by which this machine reaches a listener.
func dialable(listening *net.TCPAddr) string {
	address := *listening
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return address.String()
}

// loadCertificate reads the certificate, if TLS is on, and notes it in s.run.
func (s *server) loadCertificate(settings config.TLS) error {
	if s.TLS.Certificate == "" || settings.Certificate == "" {
		return nil // to turn it on or off takes a restart
	}
	if err := s.keyring.Load(settings.Certificate, settings.Key); err != nil {
		return err
	}
	s.run.TLS, s.run.Certificate = s.TLS.Listeners, s.keyring.Fingerprint()
	return nil
}

// front wraps a listener in the TLS and proxy handling that the settings ask for.
func (s *server) front(name string, listener net.Listener) net.Listener {
	var front netserver.ListenConfig
	if slices.Contains(s.Proxy.Listeners, name) {
		front.Proxies, _ = config.Networks(s.Proxy.From) // loading has checked them
	}
	if slices.Contains(s.run.TLS, name) {
		front.Keyring = &s.keyring
	} else if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		secret := "passwords"
		if name == runfile.Admin {
			secret = "the admin token"
		}
		s.log.Named("server").Warn(secret+" would cross this listener unencrypted; "+
			"set [tls], or keep it behind a proxy that has TLS",
			zap.String("listener", name), zap.Stringer("address", listener.Addr()))
	}
	return netserver.Listen(listener, front)
}
