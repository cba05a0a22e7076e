package gateway

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// A resume token is a claim, signed with a key that lasts as long as the process, or
// with the realm's. It names one stay in the world, and the roster honours it only while
// that is the character's latest. So the gateway keeps no table, and a token works once.
type claim struct {
	account   store.Account
	character world.CharacterID
	serial    uint64
	seal      uint64 // of the account's password

	transfer *transfer // if the claim came in a ticket
}

const (
	claimFormat = "%d %d %d %t %s"
	// tokenLife is longer than any stay.
	tokenLife = 10 * 365 * 24 * time.Hour
)

var sessionOver = refusal(proto.Reason_SESSION_OVER, endings[proto.Reason_SESSION_OVER])

// sealOf changes when a password is reset. The hash is salted, so it tells nothing.
func sealOf(a store.Account) uint64 {
	sum := sha256.Sum256([]byte(a.PasswordHash))
	return binary.BigEndian.Uint64(sum[:])
}

// claimTo returns the text of a claim to a stay of the route's character.
func (s *session) claimTo(stay uint64) string {
	return fmt.Sprintf(claimFormat, s.route.Character(), stay, sealOf(s.account), s.account.Bot, s.account.Name)
}

func parseClaim(text string) (c claim, ok bool) {
	_, err := fmt.Sscanf(text, claimFormat, &c.character, &c.serial, &c.seal, &c.account.Bot, &c.account.Name)
	return c, err == nil
}

func (s *session) sendToken(now time.Time, stay uint64) {
	token := proto.SignBotToken(s.gateway.resumeKey, s.claimTo(stay), now.Add(tokenLife))
	s.send(&proto.ServerMessage{Body: &proto.ServerMessage_ResumeToken{ResumeToken: token}})
}

func (s *session) resume(now time.Time, token string) {
	text, signed := proto.VerifyBotToken(s.gateway.resumeKey, token, now)
	if c, ok := parseClaim(text); signed && ok {
		s.recall(c)
	} else {
		s.refuseLogin(sessionOver)
	}
}

// recall has the desk read a claim's account, which may have been banned since.
func (s *session) recall(c claim) {
	s.resuming = &c
	s.ask(loggingIn, request{task: recall, account: c.account})
}

// rejoin acts on the claim, once the desk has read its account.
func (s *session) rejoin(now time.Time) {
	c := s.resuming
	if s.resuming = nil; c.seal != sealOf(s.account) {
		s.refuseLogin(sessionOver)
		return
	}
	if s.startRoute(now, c.character); c.serial == 0 {
		s.tellRoster(roster.Login{Route: s.route})
	} else {
		s.tellRoster(roster.Resume{Route: s.route, Serial: c.serial})
	}
	if c.transfer != nil {
		s.carryOn(c.transfer)
	}
}
