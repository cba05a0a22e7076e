package gateway

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// claim is the content of a resume token. It names one stay in the world, and the roster honours it only while
// that stay is the character's latest. So the gateway keeps no table, and a token works once.
type claim struct {
	account   store.Account
	character world.CharacterID
	serial    uint64
	stamp     uint64 // of the account's password

	transfer *transfer // if the claim came in a ticket
}

const (
	claimFormat = "%d %d %d %t %s"
	// tokenLife is longer than any stay.
	tokenLife = 10 * 365 * 24 * time.Hour
)

const (
	ticketLife = 15 * time.Second
	// clockSkew is how far two nodes' readings of the ticket clock may differ.
	clockSkew = 5 * time.Second
	// maxSpent is how many tickets a gateway takes within the life of one.
	maxSpent = 1 << 18
	// A ticket is this, a slash and a claim.
	ticketFormat = "%d %d %d %d"
)

// transfer is what a ticket has besides its claim, and what the client sends after it
// while its account is being read.
type transfer struct {
	applied  uint32
	commands []zoneio.Command
	excess   int // commands that followed a full queue, up to shard.MaxShed
	leave    bool
}

// loginState returns a secret that changes when an account gets a new password, or is logged out everywhere.
func loginState(a store.Account) string {
	if a.Generation == 0 {
		return a.PasswordHash
	}
	return fmt.Sprint(a.PasswordHash, " ", a.Generation)
}

// passwordStamp returns a number that changes with [loginState]. The hash is salted, so this reveals nothing.
func passwordStamp(a store.Account) uint64 {
	sum := sha256.Sum256([]byte(loginState(a)))
	return binary.BigEndian.Uint64(sum[:])
}

func (c claim) text() string {
	return fmt.Sprintf(claimFormat, c.character, c.serial, c.stamp, c.account.Bot, c.account.Name)
}

func parseClaim(text string) (c claim, ok bool) {
	_, err := fmt.Sscanf(text, claimFormat, &c.character, &c.serial, &c.stamp, &c.account.Bot, &c.account.Name)
	return c, err == nil
}

// tokens signs and checks resume tokens and tickets. It is safe for concurrent use.
type tokens struct {
	resumeKey, ticketKey string
	node                 shard.NodeID
	clock                func() time.Time // for tickets, or nil for this machine's
	spent                spent
}

// newTokens signs with the realm's key, or else with one that lasts as long as the process.
func newTokens(config *Config) *tokens {
	key := cmp.Or(config.RealmKey, rand.Text())
	return &tokens{
		resumeKey: "resume " + key, ticketKey: "ticket " + key, node: config.Node, clock: config.TicketClock,
		spent: spent{nonces: map[uint64]bool{}},
	}
}

func (t *tokens) resumeToken(now time.Time, c claim) string {
	return proto.SignBotToken(t.resumeKey, c.text(), now.Add(tokenLife))
}

func (t *tokens) readResumeToken(now time.Time, token string) (_ claim, ok bool) {
	text, signed := proto.VerifyBotToken(t.resumeKey, token, now)
	c, ok := parseClaim(text)
	return c, signed && ok
}

// ticket returns the one that lets a client follow a redirect, once for each nonce.
func (t *tokens) ticket(now time.Time, r shard.Redirect, nonce uint64, c claim) string {
	expires := t.ticketTime(now).Add(ticketLife + clockSkew)
	text := fmt.Sprintf(ticketFormat, r.To, nonce, expires.Unix(), r.Applied) + "/" + c.text()
	return proto.SignBotToken(t.ticketKey, text, expires)
}

// spendTicket returns the claim of a ticket that is for this node, and has neither expired nor been spent.
func (t *tokens) spendTicket(now time.Time, ticket string) (_ claim, ok bool) {
	var (
		to      shard.NodeID
		record  spentTicket
		applied uint32
	)
	now = t.ticketTime(now)
	text, signed := proto.VerifyBotToken(t.ticketKey, ticket, now)
	head, rest, _ := strings.Cut(text, "/")
	_, err := fmt.Sscanf(head, ticketFormat, &to, &record.nonce, &record.expires, &applied)
	c, ok := parseClaim(rest)
	if !signed || err != nil || !ok || to != t.node || fromTheFuture(record.expires, now) {
		return claim{}, false
	}
	c.transfer = &transfer{applied: applied}
	return c, t.spent.add(now, record)
}

// ticketTime returns the time by which tickets expire, when this machine's is now.
func (t *tokens) ticketTime(now time.Time) time.Time {
	if t.clock != nil {
		return t.clock()
	}
	return now
}

// fromTheFuture reports whether a ticket was made before the clock was set back.
func fromTheFuture(expires int64, now time.Time) bool {
	return expires > now.Add(ticketLife+2*clockSkew).Unix()
}

// spentTicket is what is remembered of a ticket that has been used.
type spentTicket struct {
	nonce   uint64
	expires int64
}

// unusable reports whether the ticket would be refused for its time alone. The margin is for a
// loop that checked a ticket by another reading of the clock.
func (t spentTicket) unusable(now time.Time) bool {
	return t.expires < now.Add(-clockSkew).Unix() || fromTheFuture(t.expires, now.Add(clockSkew))
}

// spent remembers tickets until they have expired.
type spent struct {
	mu      sync.Mutex
	nonces  map[uint64]bool
	tickets []spentTicket // the oldest first
}

// add reports false for a ticket that it has, or has no room for.
func (s *spent) add(now time.Time, t spentTicket) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.tickets) > 0 && s.tickets[0].unusable(now) {
		delete(s.nonces, s.tickets[0].nonce)
		s.tickets = s.tickets[1:]
	}
	if s.nonces[t.nonce] || len(s.tickets) == maxSpent {
		return false
	}
	s.nonces[t.nonce], s.tickets = true, append(s.tickets, t)
	return true
}
