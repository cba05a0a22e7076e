// Package quota bounds what one address can take from a server, however many connections it opens.
package quota

import (
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Config bounds what one address can take, and how fast a password can be guessed. A zero is no limit.
// An IPv6 address stands for its /64.
type Config struct {
	// Connections is how many an address may have. Its requests outside the world are limited in proportion.
	Connections int
	// Logins is the passwords that an address may try in a minute, and Accounts those that it may make in an hour.
	Logins, Accounts int
	// Guesses is the wrong passwords that an account takes in ten minutes.
	Guesses int
	// Trusted addresses are limited only by Guesses.
	Trusted []netip.Prefix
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
	// An address counts as a load test for loadTestLife after its last bot leaves, and as an account's
	// owner for ownerLife after its last login to that account.
	loadTestLife = 10 * time.Minute
	ownerLife    = 30 * 24 * time.Hour
)

// Tracker counts what each address has used. It is safe for concurrent use.
type Tracker struct {
	config Config

	mu                           sync.Mutex
	present                      map[subscriber]*presence
	loadTests                    *simplelru.LRU[subscriber, time.Time]
	owners                       *simplelru.LRU[guessKey, time.Time]
	work, maps, logins, accounts budget[subscriber]
	guesses                      budget[guessKey]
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

// guessKey is what wrong passwords are counted by. An address that has logged in to the account has its own key,
// and all others share one. So guesses from elsewhere cannot lock its owner out.
type guessKey struct {
	account string
	from    subscriber
}

// New returns a tracker in which nobody has taken anything.
func New(c Config) *Tracker {
	return &Tracker{
		config: c, present: map[subscriber]*presence{}, loadTests: newTable[subscriber](), owners: newTable[guessKey](),
		work:   newBudget[subscriber](workEach*c.Connections, workPeriod),
		maps:   newBudget[subscriber](mapsEach*c.Connections, mapsPeriod),
		logins: newBudget[subscriber](c.Logins, time.Minute), accounts: newBudget[subscriber](c.Accounts, time.Hour),
		guesses: newBudget[guessKey](c.Guesses, guessPeriod),
	}
}

// Visit is one connection. A nil one has no limits.
type Visit struct {
	tracker      *Tracker
	from         subscriber
	trusted, bot bool
	paid         int // units of work, at its arrival
}

// Arrive counts a connection until it leaves, and so many units of work, unless its source has had too many.
func (t *Tracker) Arrive(now time.Time, from Source, units int) (v *Visit, ok bool) {
	host, bits := from.Host.Unmap().WithZone(""), 32
	if host.Is6() {
		bits = 64 // as much as one subscriber gets
	}
	listed := slices.ContainsFunc(t.config.Trusted, func(p netip.Prefix) bool { return p.Contains(host) })
	network, _ := host.Prefix(bits) // all that are no addresses count as one
	v = &Visit{tracker: t, from: subscriber{network, from.Group}, trusted: listed && from.Group == ""}

	t.mu.Lock()
	defer t.mu.Unlock()
	here := t.present[v.from]
	if here == nil {
		here = new(presence)
	}
	if !v.exempt(now) {
		v.paid = units
	}
	full := t.config.Connections > 0 && here.connections >= t.config.Connections
	refused := v.paid > 0 && (full || t.work.spend(now, v.from, v.paid) > 0)
	if refused {
		return nil, false
	}
	here.connections++
	t.present[v.from] = here
	return v, true
}

// Leave ends a visit.
func (v *Visit) Leave(now time.Time) {
	v.locked(func(t *Tracker) {
		here := t.present[v.from]
		if v.bot {
			here.bots--
			t.loadTests.Add(v.from, now.Add(loadTestLife))
		}
		here.connections--
		if here.connections == 0 {
			delete(t.present, v.from)
		}
	})
}

// Withdraw ends a visit that has turned out to be a proxy's, and gives back what its arrival cost.
func (v *Visit) Withdraw(now time.Time) {
	v.locked(func(t *Tracker) {
		if v.paid > 0 {
			t.work.spend(now, v.from, -v.paid)
		}
	})
	v.Leave(now)
}

func (v *Visit) locked(do func(*Tracker)) {
	if v != nil {
		v.tracker.mu.Lock()
		defer v.tracker.mu.Unlock()
		do(v.tracker)
	}
}

// Trusted reports whether the address is one that has no limits of its own.
func (v *Visit) Trusted() bool { return v == nil || v.trusted }

// MarkBot says that the client has the bot key. So its address may run a load test, though
// it may guess no more passwords, and make no more accounts of people, than any other.
func (v *Visit) MarkBot() {
	v.locked(func(t *Tracker) {
		if !v.bot {
			v.bot = true
			t.present[v.from].bots++
		}
	})
}

func (v *Visit) exempt(now time.Time) bool {
	here := v.tracker.present[v.from]
	until, _ := v.tracker.loadTests.Peek(v.from)
	return v.trusted || here != nil && here.bots > 0 || now.Before(until)
}

// Work reports whether the address may cause so many units of it, and counts them.
func (v *Visit) Work(now time.Time, units int) bool {
	ok := true
	v.locked(func(t *Tracker) { ok = v.exempt(now) || t.work.spend(now, v.from, units) == 0 })
	return ok
}

// Fetch is [Visit.Work] for bytes of a map.
func (v *Visit) Fetch(now time.Time, size int) bool {
	ok := true
	v.locked(func(t *Tracker) { ok = v.exempt(now) || t.maps.spend(now, v.from, size>>10+1) == 0 })
	return ok
}

// Register counts new accounts, or with -1 takes one back. It returns how long to wait if there may be none.
func (v *Visit) Register(now time.Time, count int) (wait time.Duration) {
	v.locked(func(t *Tracker) {
		if !v.trusted {
			wait = t.accounts.spend(now, v.from, count)
		}
	})
	return wait
}

// Guess counts a password as wrong before it is checked, or returns how long to wait. It makes
// no difference whether the account exists.
func (v *Visit) Guess(now time.Time, account string) (wait time.Duration) {
	v.locked(func(t *Tracker) {
		if !v.trusted {
			wait = t.logins.spend(now, v.from, 1)
		}
		if wait == 0 {
			wait = t.guesses.spend(now, v.guessKey(now, account), 1)
		}
	})
	return wait
}

// Throttled reports whether the address has lately asked for more hashes than one person needs.
func (v *Visit) Throttled(now time.Time) (is bool) {
	v.locked(func(t *Tracker) {
		is = t.logins.lacks(now, v.from, fewTries) || t.accounts.lacks(now, v.from, fewTries)
	})
	return is
}

// RefundGuess takes back a guess that was right, or was never checked.
func (v *Visit) RefundGuess(now time.Time, account string) {
	v.locked(func(t *Tracker) { t.guesses.spend(now, v.guessKey(now, account), -1) })
}

// MarkOwner says that the address has shown that it owns an account.
func (v *Visit) MarkOwner(now time.Time, account string) {
	v.locked(func(t *Tracker) { t.owners.Add(guessKey{account, v.from}, now.Add(ownerLife)) })
}

func (v *Visit) guessKey(now time.Time, account string) guessKey {
	own := guessKey{account, v.from}
	if until, _ := v.tracker.owners.Peek(own); now.Before(until) {
		return own
	}
	return guessKey{account: account}
}
