package app

import (
	"net"
	"slices"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	netserver "github.com/tickhold/tickhold/net/server"
)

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
		s.log.Named("server").Warn(secret+" would cross this listener in the clear; "+
			"set [tls], or keep it behind a proxy that has TLS",
			zap.String("listener", name), zap.Stringer("address", listener.Addr()))
	}
	return netserver.Listen(listener, front)
}
