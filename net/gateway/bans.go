package gateway

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
)

// Expel drops every client of an account whose ban has just been saved.
func (g *Gateway) Expel(banned store.Account) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, h := range g.hubs {
		h.visitAll(func(s *session) {
			if s.account.ID == banned.ID {
				s.drop(proto.Reason_BANNED, banNotice(banned))
			} else if s.phase == loggingIn { // the desk may have read the account before the ban
				s.recentBans = append(s.recentBans, banned)
			}
		})
	}
}

// admits reports whether an account may log in, and drops the client if not.
func (s *session) admits(account store.Account, now time.Time) bool {
	if at := slices.IndexFunc(s.recentBans, func(a store.Account) bool { return a.ID == account.ID }); at >= 0 {
		account = s.recentBans[at]
	}
	s.recentBans = nil
	if account.BannedUntil > now.Unix() {
		s.drop(proto.Reason_BANNED, banNotice(account))
	}
	return s.phase != over
}

func banNotice(a store.Account) string {
	notice := "the account is banned"
	if a.BannedUntil != store.ForGood {
		notice += " until " + time.Unix(a.BannedUntil, 0).UTC().Format("2006-01-02 15:04:05 MST")
	}
	if a.BanReason != "" {
		notice += ": " + a.BanReason
	}
	return notice
}
