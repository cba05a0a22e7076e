package gateway

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// A resume token is a claim, signed with a key that lasts as long as the process.
// It names one stay in the world, and the roster honours it only while that is
// the character's latest. So the gateway keeps no table, and a token works once.
type claim struct {
	account   store.Account
	character world.CharacterID
	serial    uint64
}

const (
	claimFormat = "%d %d %t %s"
	// tokenLife is longer than any stay.
	tokenLife = 10 * 365 * 24 * time.Hour
)

func (s *session) sendToken(now time.Time) {
	text := fmt.Sprintf(claimFormat, s.route.Character(), s.route.Serial, s.account.Bot, s.account.Name)
	s.send(&proto.ServerMessage{Body: &proto.ServerMessage_ResumeToken{ResumeToken: proto.SignBotToken(s.gateway.resumeKey, text, now.Add(tokenLife))}})
}

// resume has the desk read the token's account, which may have been banned since.
func (s *session) resume(now time.Time, token string) {
	var c claim
	text, signed := proto.VerifyBotToken(s.gateway.resumeKey, token, now)
	if _, err := fmt.Sscanf(text, claimFormat, &c.character, &c.serial, &c.account.Bot, &c.account.Name); !signed || err != nil {
		s.refuseLogin(refusal(proto.Reason_SESSION_OVER, endings[proto.Reason_SESSION_OVER]))
		return
	}
	s.resuming = &c
	s.ask(loggingIn, request{task: recall, account: c.account})
}

func (s *session) rejoin(now time.Time) {
	s.startRoute(now, s.resuming.character)
	s.tellRoster(roster.Resume{Route: s.route, Serial: s.resuming.serial})
}
