package gateway

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

const maxFailedLogins = 5

// ask hands a request to the desk, and waits in a phase for the reply.
func (s *session) ask(waiting phase, r request) { s.phase, s.out.request = waiting, &r }

func (s *session) logInBot(now time.Time, token string) {
	if name, ok := proto.VerifyBotToken(s.config.BotKey, token, now); ok {
		s.ask(loggingIn, request{task: logInBot, name: name})
	} else {
		s.refuseLogin(refusal(proto.Reason_BAD_CREDENTIALS, "the token has expired, or was not signed with this server's bot key"))
	}
}

// replied handles the desk's reply.
func (s *session) replied(now time.Time, r reply) {
	if s.phase == loggingIn {
		s.settle(now, r)
	}
	switch {
	case s.phase == over || s.phase == loggingIn && !s.admits(r.account, now):
	case r.refusal == proto.Reason_NONE:
		s.phase, s.characters = choosing, s.characters[:0]
		for _, c := range r.characters {
			s.characters = append(s.characters, c.ID)
		}
		if s.resuming != nil {
			s.rejoin(now)
		} else {
			s.showAccount(r)
		}
	case s.phase == loggingIn:
		s.refuseLogin(r)
	default:
		s.phase = choosing
		s.refuse(r.refusal, r.detail)
	}
}

func (s *session) refuseLogin(r reply) {
	s.phase, s.account, s.characters, s.resuming = anonymous, store.Account{}, nil, nil
	s.refuse(r.refusal, r.detail)
	if r.refusal == proto.Reason_BAD_CREDENTIALS || r.refusal == proto.Reason_SESSION_OVER {
		s.failedLogins++
	}
	if s.failedLogins == maxFailedLogins {
		s.drop(proto.Reason_TOO_MANY_ATTEMPTS, "too many logins have failed")
	}
}

func (s *session) showAccount(r reply) {
	account := &proto.Account{Name: s.account.Name, TestCommands: s.mayTest(), GuestKey: r.guestKey, Role: s.account.Role}
	for _, c := range r.characters {
		c.FollowMaps(s.gateway.world.Load().World)
		account.Characters = append(account.Characters, &proto.CharacterSummary{Id: uint64(c.ID), Name: c.Name, Level: uint32(c.Level), Map: c.Map})
	}
	s.send(&proto.ServerMessage{Body: &proto.ServerMessage_Account{Account: account}})
}

func (s *session) mayTest() bool {
	return s.account.Bot && s.config.TestCommands && (!s.forwarded || s.config.ForwardedTestCommands)
}

// owns reports whether a character is the account's, and refuses the client if not.
func (s *session) owns(id world.CharacterID) bool {
	owned := slices.Contains(s.characters, id)
	if !owned {
		s.refuse(proto.Reason_NO_SUCH_CHARACTER, endings[proto.Reason_NO_SUCH_CHARACTER])
	}
	return owned
}

func (s *session) deleteCharacter(id world.CharacterID) {
	if s.owns(id) {
		s.phase = amending
		s.tellRoster(roster.Delete{Character: id, Asker: s.newSink()})
	}
}
