package gateway

import (
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// UpdateAccount applies a change that has just been saved to the clients of an account: its role, its
// mute, or a ban or a new password, which drop them.
func (g *Gateway) UpdateAccount(changed store.Account) {
	g.visitAll(func(s *session) {
		if s.phase == loggingIn { // a worker may have read the account before the change
			s.login.changed = append(s.login.changed, changed)
		} else if s.account.ID == changed.ID {
			s.applyAccount(changed, s.heard)
		}
	})
}

// applyAccount gives the session the latest state of its account.
func (s *session) applyAccount(account store.Account, now time.Time) {
	switch {
	case account.BannedUntil > now.Unix():
		s.drop(proto.Reason_BANNED, banNotice(account))
	case account.PasswordHash != s.account.PasswordHash:
		s.drop(proto.Reason_KICKED, "the account's password has been reset")
	}
	s.account = account
}

// sender returns what a zone needs to know of the account, for a command with this chat line, which may be empty.
func (s *session) sender(said string) zoneio.Sender {
	const longest = 1 << 32 // seconds, which a duration can hold
	muted := min(max(s.account.MutedUntil-s.heard.Unix(), 0), longest)
	sender := zoneio.Sender{MutedFor: time.Duration(muted) * time.Second, Tester: s.mayTest()}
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
