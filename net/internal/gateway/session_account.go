package gateway

import (
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// ask hands a request to the account workers, and waits in a phase for the reply.
func (s *session) ask(waiting phase, r request) { s.phase, s.out.request = waiting, &r }

// replied handles the reply of an account worker.
func (s *session) replied(now time.Time, r reply) {
	switch s.phase {
	case loggingIn:
		s.login.updateQuotas(now, r)
		s.login.takeAccount(r.account, now)
	case changing:
		s.login.updateQuotas(now, r)
		s.changed(now, r)
	}
	switch {
	case s.phase == over:
	case r.export != nil:
		s.phase, s.export = choosing, &heldExport{r.export, now}
		s.sendExport(0)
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
		LoginKey: r.loginKey, Guest: isGuest(s.account), HasPassword: hasPassword(s.account),
	}
	for _, c := range r.characters {
		place := world.Character{Map: c.Map, MapEdition: c.MapEdition}
		place.FollowMaps(s.gateway.world.Load().World)
		account.Characters = append(account.Characters, &proto.CharacterSummary{
			Id: uint64(c.ID), Name: c.Name, Level: uint32(c.Level), Map: place.Map,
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

// UpdateAccount applies a change that has just been saved to the clients of an account: its role, its
// mute, or a ban, a logout or a new password, which drop them.
func (g *Gateway) UpdateAccount(changed store.Account) {
	g.visitAll(func(s *session) {
		own := s.account.ID == changed.ID
		if s.phase == loggingIn || s.phase == changing && own { // a worker may have read the account before the change
			s.login.changed = append(s.login.changed, changed)
		} else if own && changed.Generation >= s.account.Generation {
			s.applyAccount(changed, s.heard)
			if s.route != nil {
				s.out.tellRoster(roster.Mute{Character: s.route.Character(), For: s.mutedFor()})
			}
		}
	})
}

// applyAccount gives the session the latest state of its account.
func (s *session) applyAccount(account store.Account, now time.Time) {
	switch {
	case account.Deleting:
		s.dropFor(proto.Reason_ACCOUNT_DELETED)
	case account.BannedUntil > now.Unix():
		s.drop(proto.Reason_BANNED, banNotice(account))
	case account.Generation != s.account.Generation:
		s.dropFor(proto.Reason_LOGGED_OUT)
	case account.PasswordHash != s.account.PasswordHash:
		s.drop(proto.Reason_KICKED, "the account's password has been reset")
	}
	s.account = account
}

// mutedFor returns how much longer the account may not chat, as of the client's latest message.
func (s *session) mutedFor() time.Duration {
	const longest = 1 << 32 // seconds, which a duration can hold
	return time.Duration(min(max(s.account.MutedUntil-s.heard.Unix(), 0), longest)) * time.Second
}

// sender returns what a zone needs to know of the account, for a command with this chat line, which may be empty.
func (s *session) sender(said string) zoneio.Sender {
	sender := zoneio.Sender{MutedFor: s.mutedFor(), Tester: s.mayTest()}
	if line, isCommand := strings.CutPrefix(said, "/"); isCommand && s.account.Role != "" {
		word, _, _ := strings.Cut(line, " ")
		sender.StaffCommand = slices.Contains(s.config.StaffWords, content.Key(word))
	}
	return sender
}

func banNotice(a store.Account) string {
	notice := "the account is banned"
	if a.BannedUntil != store.Permanent {
		notice += " until " + time.Unix(a.BannedUntil, 0).UTC().Format("2006-01-02 15:04:05 MST")
	}
	if a.BanReason != "" {
		notice += ": " + a.BanReason
	}
	return notice
}
