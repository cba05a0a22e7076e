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

// UpdateAccount has the clients of an account follow a change that has just been saved: its role, its
// mute, or a ban or a new password, which drop them.
func (g *Gateway) UpdateAccount(changed store.Account) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, h := range g.hubs {
		h.visitAll(func(s *session) {
			if s.phase == loggingIn { // the desk may have read the account before the change
				s.amended = append(s.amended, changed)
			} else if s.account.ID == changed.ID {
				s.follow(changed, s.heard)
			}
		})
	}
}

// follow takes up the latest state of the session's account.
func (s *session) follow(account store.Account, now time.Time) {
	switch {
	case account.BannedUntil > now.Unix():
		s.drop(proto.Reason_BANNED, banNotice(account))
	case account.PasswordHash != s.account.PasswordHash:
		s.drop(proto.Reason_KICKED, "the account's password has been reset")
	}
	s.account = account
}

// admits reports whether the account that the desk has read may log in, and drops the client if not.
func (s *session) admits(account store.Account, now time.Time) bool {
	s.account = account
	for _, changed := range s.amended {
		if changed.ID == account.ID {
			account = changed
		}
	}
	s.amended = nil
	s.follow(account, now)
	return s.phase != over
}

// sender returns what a zone needs to know of the account, for a command that says a line or none.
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
