package bot

import (
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// Memory is what a bot carries from one connection to the next: how to resume, and
// what a crash must not have taken. The zero value knows nothing.
type Memory struct {
	token   string
	account *proto.Account
	realm   *proto.Realm

	// The highest revision that it has heard of, and that it was told is durable.
	revision, durable uint64
	bags              []bagRecord // from the one of the durable revision on
	// entries counts its tries to enter since it last saw its bag. One that it never
	// heard back from may have given old numbers to new revisions.
	entries int
}

// Resuming returns the memory of a bot that knows only its resume token.
func Resuming(token string) *Memory { return &Memory{token: token} }

// Token returns the latest resume token, or "".
func (m *Memory) Token() string { return m.token }

// bagRecord is what a bot had from a revision on. The bag is nil if it was not there to hear.
type bagRecord struct {
	from uint64
	bag  *proto.Bag
}

func (m *Memory) recordBag(h bagRecord) {
	m.bags = append(slices.DeleteFunc(m.bags, func(old bagRecord) bool { return old.from >= h.from }), h)
}

func (b *Bot) enter(request *proto.ClientMessage) {
	b.config.Memory.entries++
	b.send(request)
}

func (b *Bot) keepToken() {
	b.config.Memory.token, b.config.Memory.account = b.session.Token, b.session.Account
}

// remember records the bag and the revisions in a view.
func (m *Memory) remember(b *Bot, update *proto.View) {
	if bag := update.Bag; bag != nil {
		if m.entries > 0 && len(m.bags) > 0 {
			m.checkReturn(b, bag)
			m.revision = 0
		}
		m.recordBag(bagRecord{bag.Revision, bag})
		m.entries, m.revision = 0, max(m.revision, bag.Revision)
	}
	if self := update.Self; self != nil && m.entries == 0 {
		m.revision, m.durable = max(m.revision, self.Revision), max(m.durable, self.DurableRevision)
		for len(m.bags) > 1 && m.bags[1].from <= m.durable {
			m.bags = m.bags[1:]
		}
	}
}

// checkReturn compares the first bag of a connection with those of the ones before.
func (m *Memory) checkReturn(b *Bot, bag *proto.Bag) {
	back := bag.Revision - 1 // entering has made one more
	if bag.Before != nil {   // a script or a trade has changed it in the step of its arrival
		bag = bag.Before
	}
	held := slices.DeleteFunc(slices.Clone(m.bags), func(old bagRecord) bool { return old.from > back })
	if m.entries == 1 && len(held) > 0 {
		held = held[len(held)-1:]
	}
	unheard := func(old bagRecord) bool { return old.bag == nil }
	switch {
	case back < m.durable:
		b.violate(client.DurableUndone, fmt.Sprintf("revision %d was durable, and it came back at %d", m.durable, back))
	case slices.ContainsFunc(held, func(old bagRecord) bool { return old.bag != nil && sameGoods(old.bag, bag) }):
		b.note(Note{Kind: Returned, Count: int(m.revision - min(back, m.revision))})
	case m.entries > 1 && back > m.durable && b.session.Welcome.GetScripted():
		// A stay that it never heard of may have reused that revision, for a bag that a script had changed.
		// Nothing has told the bot of that bag, so there is none to compare.
		b.note(Note{Kind: Unseen})
	case back > m.revision || len(held) == 0 || slices.ContainsFunc(held, unheard):
		b.note(Note{Kind: Unseen})
	default:
		b.violate(client.WrongBag,
			fmt.Sprintf("at revision %d it had {%v}, and it came back with {%v}", back, held[len(held)-1].bag, bag))
	}
	// The next crash may set it back to a revision that passed while it was away.
	if m.entries > 1 {
		m.revision = m.durable
	}
	m.recordBag(bagRecord{from: m.revision + 1})
}

func sameGoods(a, b *proto.Bag) bool {
	return a.Gold == b.Gold && slices.EqualFunc(a.Stacks, b.Stacks, func(a, b *proto.Stack) bool {
		return a.Item == b.Item && a.Count == b.Count && a.Worn == b.Worn && a.Instance == b.Instance
	})
}
