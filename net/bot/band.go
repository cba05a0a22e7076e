package bot

import (
	"slices"
	"sync"

	"github.com/tickhold/tickhold/proto"
)

// BandSize is the most bots in a [Band].
const BandSize = 5

// Band is what the bots of one party share in the scenario [Dungeon], as players would over
// voice chat. The first of them leads. It is safe for concurrent use.
type Band struct {
	names []string // of their characters
	done  chan struct{}
	end   sync.Once

	mu     sync.Mutex
	states []memberState
	// Its dungeon's number, and whether there has been a kill and a wipe in that.
	shard          uint32
	hadKill, wiped bool
}

// memberState is what one bot has told the others.
type memberState struct {
	// It stands ready at the end of one stage, and has checked that of another.
	ready, checked stage
	area           string
	shard          uint32
}

// NewBand returns the band of the bots with these names.
func NewBand(names ...string) *Band {
	b := &Band{done: make(chan struct{}), states: make([]memberState, len(names))}
	for _, name := range names {
		b.names = append(b.names, proto.BotPrefix+name)
	}
	return b
}

// Done is closed once the band has finished, or has given up.
func (b *Band) Done() <-chan struct{} { return b.done }

// GiveUp says that nobody should wait for the band.
func (b *Band) GiveUp() { b.end.Do(func() { close(b.done) }) }

// with lets a bot read and change the band, and its own state in that.
func (b *Band) with(bot *Bot, do func(own *memberState)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	do(&b.states[slices.Index(b.names, proto.BotPrefix+bot.config.Name)])
}

// all must be called within with.
func (b *Band) all(holds func(memberState) bool) bool {
	return !slices.ContainsFunc(b.states, func(s memberState) bool { return !holds(s) })
}
