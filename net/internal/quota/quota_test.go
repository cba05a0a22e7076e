package quota

import (
	"fmt"
	"net/netip"
	"testing"
	"time"
)

var noon = time.Unix(1e9, 0)

func newBook() *Tracker {
	return New(Config{
		Connections: 2, Logins: 4, Accounts: 2, Guesses: 3,
		Trusted: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")},
	})
}

func arrive(t *testing.T, b *Tracker, now time.Time, address string, want bool) *Visit {
	t.Helper()
	remote, _ := netip.ParseAddrPort(address)
	v, ok := b.Arrive(now, Source{Host: remote.Addr()}, Connection)
	if ok != want {
		t.Fatalf("%s was let in: %v", address, ok)
	}
	return v
}

func waits(t *testing.T, got, want time.Duration) {
	t.Helper()
	if got != want {
		t.Errorf("the wait is %v, not %v", got, want)
	}
}

func TestConnectionsAreCountedByAddress(t *testing.T) {
	b := newBook()
	first := arrive(t, b, noon, "192.0.2.1:1", true)
	arrive(t, b, noon, "[::ffff:192.0.2.1]:2", true)
	arrive(t, b, noon, "192.0.2.1:3", false)
	first.Leave(noon)
	arrive(t, b, noon, "192.0.2.1:3", true)
	for i := range 3 {
		arrive(t, b, noon, fmt.Sprintf("[2001:db8::%d]:1", i), i < 2)
		arrive(t, b, noon, fmt.Sprintf("[2001:db8:0:%d::1]:1", i+1), true)
		arrive(t, b, noon, "10.0.0.1:1", true)
	}
}

func TestComingAndGoingIsWorkToo(t *testing.T) {
	b := newBook()
	for range 2 * workEach / Connection {
		arrive(t, b, noon, "192.0.2.1:1", true).Leave(noon)
	}
	arrive(t, b, noon, "192.0.2.1:1", false)
	v := arrive(t, b, noon.Add(workPeriod), "192.0.2.1:1", true)
	if !v.Fetch(noon, 4000<<10) || v.Fetch(noon, 100<<10) {
		t.Error("its maps are not limited to 4 MiB")
	}
	v.Leave(noon)
	if len(b.present) > 0 {
		t.Errorf("%v are left", b.present)
	}
}

func TestTheBotKeyLiftsAllButTheLimitsOnPeoplesAccounts(t *testing.T) {
	b, later := newBook(), noon.Add(2*loadTestLife)
	bot := arrive(t, b, noon, "192.0.2.1:1", true)
	bot.MarkBot()
	for range 100 {
		arrive(t, b, later, "192.0.2.1:1", true)
	}
	waits(t, bot.Register(noon, 2), 0)
	waits(t, bot.Register(noon, 1), 30*time.Minute)
	bot.Leave(later)
	arrive(t, b, later.Add(loadTestLife/2), "192.0.2.1:1", true)
	arrive(t, b, later.Add(loadTestLife), "192.0.2.1:1", false)
}

func TestGuessesCannotLockTheOwnerOut(t *testing.T) {
	b := newBook()
	owner := arrive(t, b, noon, "192.0.2.1:1", true)
	owner.MarkOwner(noon, "ada")
	for i := range 3 {
		waits(t, arrive(t, b, noon, fmt.Sprintf("198.51.100.%d:1", i), true).Guess(noon, "ada"), 0)
	}
	trusted := arrive(t, b, noon, "10.0.0.1:1", true)
	waits(t, trusted.Guess(noon, "ada"), guessPeriod/3)
	waits(t, trusted.Guess(noon.Add(guessPeriod/3), "ada"), 0)
	for range 4 {
		waits(t, owner.Guess(noon, "ada"), 0)
		owner.RefundGuess(noon, "ada")
	}
	waits(t, owner.Guess(noon, "bo"), 15*time.Second)
}

func TestAnAddressIsThrottledAfterAFewTriesAndForAWhile(t *testing.T) {
	for name, try := range map[string]func(*Visit){
		"logins":        func(v *Visit) { v.Guess(noon, "ada") },
		"registrations": func(v *Visit) { v.Register(noon, 1) },
	} {
		b := New(Config{Logins: 30, Accounts: 30, Trusted: newBook().config.Trusted})
		v, trusted := arrive(t, b, noon, "192.0.2.1:1", true), arrive(t, b, noon, "10.0.0.1:1", true)
		for tries := 1; tries < 6; tries++ {
			try(v)
			try(trusted)
			if got := v.Throttled(noon); got != (tries > 3) {
				t.Errorf("after %d %s it is throttled: %v", tries, name, got)
			}
		}
		if trusted.Throttled(noon) || v.Throttled(noon.Add(5*time.Minute)) ||
			arrive(t, b, noon, "192.0.2.2:1", true).Throttled(noon) {
			t.Errorf("%s count against a trusted address, or another, or for ever", name)
		}
	}
}
