// Package server is what a program needs to serve a realm's clients: a gateway, the listeners in front of it, and
// the bots that live in the process. Their parts are in net/internal.
package server

import (
	"crypto/tls"
	"net"

	"github.com/tickhold/tickhold/net/internal/edge"
	"github.com/tickhold/tickhold/net/internal/gateway"
	"github.com/tickhold/tickhold/net/internal/jwtlogin"
	"github.com/tickhold/tickhold/net/internal/quota"
	"github.com/tickhold/tickhold/net/internal/resident"
)

type (
	// Gateway serves the clients of one listener.
	Gateway = gateway.Gateway
	// Config is what a gateway is made from.
	Config = gateway.Config
	// Limits bounds what clients can cost.
	Limits = gateway.Limits
	// Quotas bounds what one address can take.
	Quotas = quota.Config
	// Passwords says how passwords are hashed.
	Passwords = gateway.Passwords
	// JWTConfig says whose JWTs people may log in with.
	JWTConfig = jwtlogin.Config

	// Residents runs the bots that live in the server.
	Residents = resident.Pool
	// ResidentsConfig is what they are made from.
	ResidentsConfig = resident.Config
	// ResidentsCluster shares them among the nodes of a realm.
	ResidentsCluster = resident.Cluster

	// ListenConfig says whether a listener has TLS or the PROXY protocol.
	ListenConfig = edge.Config
	// Keyring holds a certificate that can change while listeners use it.
	Keyring = edge.Keyring
)

// Start serves the clients of a TCP listener, which the gateway closes when it is closed itself.
func Start(config Config, listener net.Listener) (*Gateway, error) {
	return gateway.Start(config, listener)
}

// NewJWTVerifier returns what a gateway checks JWTs with.
func NewJWTVerifier(config JWTConfig) *jwtlogin.Verifier { return jwtlogin.New(config) }

// CheckKeysURL returns an error unless the keys of JWTs may be fetched from an address.
func CheckKeysURL(address string) error { return jwtlogin.CheckURL(address) }

// StartResidents logs the residents in, a few at a time.
func StartResidents(config ResidentsConfig) *Residents { return resident.Start(config) }

// Listen puts TLS and the PROXY protocol in front of a listener.
func Listen(listener net.Listener, config ListenConfig) net.Listener {
	return edge.Listen(listener, config)
}

// Pinned returns a client's TLS settings that trust only the certificate with a [Keyring]'s fingerprint.
func Pinned(fingerprint string) *tls.Config { return edge.Pinned(fingerprint) }
