// Package quota bounds what one address can take from a server, however many connections it opens.
package quota

import (
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Config is [gateway.Quotas].
type Config struct {
	Connections, Logins, Accounts, Guesses int
	Trusted                                []netip.Prefix
}

// An address may cause so much work in workPeriod, and fetch so many KiB of maps in mapsPeriod,
// for each connection that it may have.
const (
	workEach, workPeriod = 20, 20 * time.Second
	mapsEach, mapsPeriod = 2048, time.Minute
)

// The units of work that things cost.
const (
	Request    = 1
	Connection = 5
	Write      = 10
)

const (
	fewTries    = 3
	guessPeriod = 10 * time.Minute
	// An address is a load test's for vouchLife after its last bot, and an account's for homeLife after its last login.
	vouchLife = 10 * time.Minute
	homeLife  = 30 * 24 * time.Hour
)

// Book keeps the accounts of all addresses. It is safe for concurrent use.
type Book struct {
	config Config

	mu                           sync.Mutex
	present                      map[subscriber]*presence
	vouched                      *simplelru.LRU[subscriber, time.Time]
	homes                        *simplelru.LRU[door, time.Time]
	work, maps, logins, accounts budget[subscriber]
	guesses                      budget[door]
}

// Source is where a connection comes from.
type Source struct {
	Host netip.Addr
	// Group, if set, has the connection counted apart from the host's own, and never trusted. It is for
	// clients that only seem to be at that host, because of a proxy.
	Group string
}

// subscriber is the sources that share their quotas.
type subscriber struct {
	network netip.Prefix
	group   string
}

type presence struct{ connections, bots int }

// door is the way to an account from an address that has logged in to it, or with none from
// all others. So guesses from elsewhere cannot lock its owner out.
type door struct {
	account string
	from    subscriber
}

// New returns a book in which nobody has taken anything.
func New(c Config) *Book {
	return &Book{
		config: c, present: map[subscriber]*presence{}, vouched: newTable[subscriber](), homes: newTable[door](),
		work:   newBudget[subscriber](workEach*c.Connections, workPeriod),
		maps:   newBudget[subscriber](mapsEach*c.Connections, mapsPeriod),
		logins: newBudget[subscriber](c.Logins, time.Minute), accounts: newBudget[subscriber](c.Accounts, time.Hour),
		guesses: newBudget[door](c.Guesses, guessPeriod),
	}
}

// Visit is one connection. A nil one has no limits.
type Visit struct {
	book         *Book
	from         subscriber
	trusted, bot bool
	paid         int // units of work, at its arrival
}

// Arrive counts a connection until it leaves, and so many units of work, unless its source has had too many.
func (b *Book) Arrive(now time.Time, from Source, units int) (v *Visit, ok bool) {
	host, bits := from.Host.Unmap().WithZone(""), 32
	if host.Is6() {
		bits = 64 // as much as one subscriber gets
	}
	listed := slices.ContainsFunc(b.config.Trusted, func(p netip.Prefix) bool { return p.Contains(host) })
	network, _ := host.Prefix(bits) // all that are no addresses count as one
	v = &Visit{book: b, from: subscriber{network, from.Group}, trusted: listed && from.Group == ""}

	b.mu.Lock()
	defer b.mu.Unlock()
	here := b.present[v.from]
	if here == nil {
		here = new(presence)
	}
	if !v.exempt(now) {
		v.paid = units
	}
	full := b.config.Connections > 0 && here.connections >= b.config.Connections
	if v.paid > 0 && (full || b.work.spend(now, v.from, v.paid) > 0) {
		return nil, false
	}
	here.connections++
	b.present[v.from] = here
	return v, true
}

// Leave ends a visit.
func (v *Visit) Leave(now time.Time) {
	v.locked(func(b *Book) {
		here := b.present[v.from]
		if v.bot {
			here.bots--
			b.vouched.Add(v.from, now.Add(vouchLife))
		}
		if here.connections--; here.connections == 0 {
			delete(b.present, v.from)
		}
	})
}

// Withdraw ends a visit that has turned out to be a proxy's, and gives back what its arrival cost.
func (v *Visit) Withdraw(now time.Time) {
	v.locked(func(b *Book) {
		if v.paid > 0 {
			b.work.spend(now, v.from, -v.paid)
		}
	})
	v.Leave(now)
}

func (v *Visit) locked(do func(*Book)) {
	if v != nil {
		v.book.mu.Lock()
		defer v.book.mu.Unlock()
		do(v.book)
	}
}

// Trusted reports whether the address is one that has no limits of its own.
func (v *Visit) Trusted() bool { return v == nil || v.trusted }

// Vouch says that the client has the bot key. So its address may run a load test, though
// it may guess no more passwords, and make no more accounts of people, than any other.
func (v *Visit) Vouch() {
	v.locked(func(b *Book) {
		if !v.bot {
			v.bot = true
			b.present[v.from].bots++
		}
	})
}

func (v *Visit) exempt(now time.Time) bool {
	here := v.book.present[v.from]
	until, _ := v.book.vouched.Peek(v.from)
	return v.trusted || here != nil && here.bots > 0 || now.Before(until)
}

// Work reports whether the address may cause so many units of it, and counts them.
func (v *Visit) Work(now time.Time, units int) bool {
	ok := true
	v.locked(func(b *Book) { ok = v.exempt(now) || b.work.spend(now, v.from, units) == 0 })
	return ok
}

// Fetch is [Visit.Work] for bytes of a map.
func (v *Visit) Fetch(now time.Time, size int) bool {
	ok := true
	v.locked(func(b *Book) { ok = v.exempt(now) || b.maps.spend(now, v.from, size>>10+1) == 0 })
	return ok
}

// Register counts new accounts, or with -1 takes one back. It returns how long to wait if there may be none.
func (v *Visit) Register(now time.Time, count int) (wait time.Duration) {
	v.locked(func(b *Book) {
		if !v.trusted {
			wait = b.accounts.spend(now, v.from, count)
		}
	})
	return wait
}

// Guess counts a password as wrong before it is checked, or returns how long to wait. It makes
// no difference whether the account exists.
func (v *Visit) Guess(now time.Time, account string) (wait time.Duration) {
	v.locked(func(b *Book) {
		if !v.trusted {
			wait = b.logins.spend(now, v.from, 1)
		}
		if wait == 0 {
			wait = b.guesses.spend(now, v.door(now, account), 1)
		}
	})
	return wait
}

// Insistent reports whether the address has lately asked for more hashes than one person needs.
func (v *Visit) Insistent(now time.Time) (is bool) {
	v.locked(func(b *Book) { is = b.logins.lacks(now, v.from, fewTries) || b.accounts.lacks(now, v.from, fewTries) })
	return is
}

// Forgive takes back a guess that was right, or was never checked.
func (v *Visit) Forgive(now time.Time, account string) {
	v.locked(func(b *Book) { b.guesses.spend(now, v.door(now, account), -1) })
}

// Settle says that the address has shown that it owns an account.
func (v *Visit) Settle(now time.Time, account string) {
	v.locked(func(b *Book) { b.homes.Add(door{account, v.from}, now.Add(homeLife)) })
}

func (v *Visit) door(now time.Time, account string) door {
	own := door{account, v.from}
	if until, _ := v.book.homes.Peek(own); now.Before(until) {
		return own
	}
	return door{account: account}
}
