package app

import (
	"context"
	"fmt"
	"sync"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/accounts"
	netserver "github.com/tickhold/tickhold/net/server"
	"github.com/tickhold/tickhold/world/admission"
)

// WithLoginCheck lets a game refuse a login, by returning an [admission.Refusal]. The check is called from several
// goroutines at once. One that waits holds up other logins, though never a tick.
func WithLoginCheck(check func(admission.Login) error) Option {
	return func(g *gameCode) { g.loginChecks = append(g.loginChecks, check) }
}

// WithNameCheck is [WithLoginCheck] for the name of a new account or character.
func WithNameCheck(check func(admission.Name) error) Option {
	return func(g *gameCode) { g.nameChecks = append(g.nameChecks, check) }
}

// addAccounts gives a gateway what it needs beyond passwords. Call runAccounts once it has started.
func (s *server) addAccounts(gateway *netserver.Config) {
	s.accounts = accounts.New(accounts.Config{
		Store: s.db.Accounts, Node: s.node, Bus: s.bus, Self: s.self.ID, Log: s.log.Named("gateway"),
	})
	log := s.log.Named("script")
	gateway.Accounts, gateway.Checks = s.accounts, &admission.Checks{
		Logins: s.game.loginChecks, Names: s.game.nameChecks,
		Print: func(file string, line int, text string) {
			log.Info("output of a login or name handler",
				zap.String("at", fmt.Sprint(file, ":", line)), zap.String("text", text))
		},
	}
	if j := s.JWT; j.Issuer != "" {
		gateway.LoginURL, gateway.JWT = j.LoginURL, netserver.NewJWTVerifier(netserver.JWTConfig{
			Issuer: j.Issuer, Audience: j.Audience, KeysURL: j.KeysURL, Secrets: j.Secrets(), NameClaim: j.NameClaim,
		})
	}
}

func (s *server) runAccounts(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { s.accounts.Run(ctx, s.gate) })
	s.onStop(noError(running.Wait))
	s.onStop(noError(stop))
}
