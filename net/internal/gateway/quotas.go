package gateway

import (
	"crypto/sha256"
	"fmt"
	"net/netip"
	"time"

	"github.com/tickhold/tickhold/net/internal/quota"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/saved"
)

// Quotas bounds what one address can take, and how fast a password can be guessed. A zero is no limit.
// An IPv6 address stands for its /64.
type Quotas struct {
	// Connections is how many an address may have. Its requests outside the world are limited in proportion.
	Connections int
	// Logins is the passwords that an address may try in a minute, and Accounts those that it may make in an hour.
	Logins, Accounts int
	// Guesses is the wrong passwords that an account takes in ten minutes.
	Guesses int
	// Trusted addresses are limited only by Guesses.
	Trusted []netip.Prefix
}

// afford counts a message from outside the world, and drops the client if its address has sent too many.
func (s *session) afford(now time.Time, m *proto.ClientMessage) bool {
	cost := quota.Request
	switch m.Body.(type) {
	case *proto.ClientMessage_CreateCharacter, *proto.ClientMessage_DeleteCharacter:
		cost = quota.Write
	case *proto.ClientMessage_Enter, *proto.ClientMessage_Resume:
		cost = quota.Connection
	case *proto.ClientMessage_Command:
		if s.phase == leaving {
			return true
		}
	}
	if s.phase != playing && !s.visit.Work(now, cost) {
		s.drop(proto.Reason_FLOODING, "too many requests have come from your address")
	}
	return s.phase != over
}

// accountKey has a fixed size, as the quotas keep it whatever a client has sent for a name.
func accountKey(name string) string {
	sum := sha256.Sum256([]byte(saved.NameKey(name)))
	return string(sum[:16])
}

// attempt hands a person's login or registration to the desk, unless there have been too many.
func (s *session) attempt(now time.Time, r request) {
	a := &attempt{guess: r.task == logIn, account: r.task == register || r.task == logInGuest && r.password == "", name: accountKey(r.name)}
	var wait time.Duration
	what := "logins have been tried"
	switch {
	case a.account:
		wait, what = s.visit.Register(now, 1), "accounts have been made from your address"
	case a.guess:
		wait = s.visit.Guess(now, a.name)
	}
	if wait == 0 {
		s.attempted, r.insistent = a, s.visit.Insistent(now)
		s.ask(loggingIn, r)
		return
	}
	wait = wait.Truncate(time.Second) + time.Second
	s.send(&proto.ServerMessage{Body: &proto.ServerMessage_Refused{Refused: &proto.Refused{
		Reason: proto.Reason_TOO_MANY_ATTEMPTS, Detail: fmt.Sprintf("too many %s; try again in %v", what, wait), WaitMs: uint32(wait.Milliseconds()),
	}}})
}

// attempt is what the quotas have counted for a request that is at the desk.
type attempt struct {
	guess, account bool
	name           string
}

// settle tells the quotas how a login has ended. A name that is taken counts as an account
// made, or else registrations could list those that exist.
func (s *session) settle(now time.Time, r reply) {
	a, succeeded := s.attempted, r.refusal == proto.Reason_NONE
	switch s.attempted = nil; {
	case a == nil:
	case a.guess && r.refusal != proto.Reason_BAD_CREDENTIALS:
		s.visit.Forgive(now, a.name)
	case a.account && !succeeded && r.refusal != proto.Reason_NAME_TAKEN:
		s.visit.Register(now, -1)
	}
	switch {
	case succeeded && r.account.Bot:
		s.visit.Vouch()
	case succeeded:
		s.visit.Settle(now, accountKey(r.account.Name))
	}
}
