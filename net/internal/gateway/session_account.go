package gateway

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
)

// ask hands a request to the account workers, and waits in a phase for the reply.
func (s *session) ask(waiting phase, r request) { s.phase, s.out.request = waiting, &r }

// replied handles the reply of an account worker.
func (s *session) replied(now time.Time, r reply) {
	if s.phase == loggingIn {
		s.login.updateQuotas(now, r)
		s.login.takeAccount(r.account, now)
	}
	switch {
	case s.phase == over:
	case r.refusal == proto.Reason_NONE:
		s.phase, s.characters = choosing, s.characters[:0]
		for _, c := range r.characters {
			s.characters = append(s.characters, c.ID)
		}
		if s.login.resuming != nil {
			s.login.rejoin(now)
		} else {
			s.showAccount(r)
		}
	case s.phase == loggingIn:
		s.login.refuse(r)
	default:
		s.phase = choosing
		s.out.refuse(r)
	}
}

func (s *session) showAccount(r reply) {
	account := &proto.Account{
		Name: s.account.Name, TestCommands: s.mayTest(), GuestKey: r.guestKey, Role: s.account.Role,
	}
	for _, c := range r.characters {
		c.FollowMaps(s.gateway.world.Load().World)
		account.Characters = append(account.Characters, &proto.CharacterSummary{
			Id: uint64(c.ID), Name: c.Name, Level: uint32(c.Level), Map: c.Map,
		})
	}
	s.out.send(&proto.ServerMessage{Body: &proto.ServerMessage_Account{Account: account}})
}

func (s *session) mayTest() bool {
	return s.account.Bot && s.config.TestCommands && (!s.forwarded || s.config.ForwardedTestCommands)
}

func (s *session) deleteCharacter(id world.CharacterID) {
	if !slices.Contains(s.characters, id) {
		s.out.refuse(plainRefusal(proto.Reason_NO_SUCH_CHARACTER))
		return
	}
	s.phase = managing
	s.out.tellRoster(roster.Delete{Character: id, Asker: s.newSink()})
}
