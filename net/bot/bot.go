// Package bot plays Tickhold. A [Bot] has no back door: it decides from what the
// server sends, and answers with the same messages as any client. It is a step
// function, so whoever runs it chooses how its bytes travel.
package bot

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// Config is what a bot is made from.
type Config struct {
	// Name is its account. Its character is that name after [proto.BotPrefix].
	Name string
	// Key is the server's bot key.
	Key      string
	Scenario Scenario
	// Driver, if set, decides in place of the scenario.
	Driver Driver
	// At, if set, keeps the bot on the map of that place, with test commands. Crowd
	// and Pileup take the world's start without it.
	At *proto.Place
	// Raid is needed by the scenario Wipe.
	Raid *Raid
	// Band is needed by the scenario Dungeon.
	Band *Band
	// Stopwatch, if set, times how long the turns of Crowd and Pileup take to be seen.
	Stopwatch *Stopwatch
	// ViewRate, if set, is the most views a second that it asks for.
	ViewRate int
	// Leeway, if set, lets a scenario think this much early or late, so that the thought shares a step with a view.
	// That is cheaper, and the bot thinks as often. It does not apply to a Driver.
	Leeway time.Duration
	// Mishaps, if set, is the mean time after which it kills itself with a test command.
	Mishaps time.Duration
	Seed    uint64
	Maps    *client.Maps
	// Memory, if set, is what it knows from its earlier connections.
	Memory *Memory
	// Note, if set, is told all that happens to the bot.
	Note func(Note)
}

const tokenLife = time.Hour

// ErrLeft is what [Bot.Step] returns once the bot has left as it was asked to.
var ErrLeft = errors.New("the bot has left the world")

// Bot plays on one connection, and on those that it is redirected to. Only one goroutine may use it.
type Bot struct {
	config    Config
	session   *client.Session
	behaviour behaviour
	driven    *driven // nil unless it has a driver
	recovery  recovery
	random    random

	now, started  time.Time
	thinkAt       time.Time // when the behaviour planned its next thought
	pending       pending
	crossing      bool // it has followed a redirect, and has not yet arrived
	trip          trip
	turns         *turns // in the stopwatch
	kills         int
	journal       *proto.Journal // the latest, from any map
	pickUpSeq     uint32         // its latest command to pick something up
	mishapAt      time.Time
	enteredAt     world.Time
	err           error // what ends it
	online        bool
	leaving, left bool // it is to leave, and it has said so
}

// trip is the command that should lead to a handoff, while one is under way.
type trip struct {
	seq   uint32
	since time.Time
}

// New returns a bot that is about to log in. The time now counts as its start.
func New(config Config, now time.Time) *Bot {
	if config.Memory == nil {
		config.Memory = new(Memory)
	}
	b := &Bot{
		config: config, session: client.NewSession(config.Maps, config.ViewRate),
		random: random{rand.New(rand.NewPCG(config.Seed, 0))}, started: now, thinkAt: now,
	}
	if config.Driver != nil {
		b.config.Leeway = 0
		b.driven = &driven{controls: Controls{bot: b}}
		config.Driver.Connected(&b.driven.controls)
	}
	b.behaviour = config.behaviour(b.driven)
	b.session.Realm = config.Memory.realm // so that it gives up a node that never says welcome
	if m := config.Memory; m.token != "" {
		b.session.Account = m.account
		b.enter(client.Resume(m.token))
	} else {
		b.logIn(now)
	}
	return b
}

func (b *Bot) logIn(now time.Time) {
	b.send(client.BotLogin(proto.SignBotToken(b.config.Key, b.config.Name, now.Add(tokenLife))))
}

// View returns what the bot sees, or nil while it is not in the world.
func (b *Bot) View() *client.View { return b.session.View }

// Due returns when the bot next needs a step if no bytes come.
func (b *Bot) Due() time.Time {
	ping, thought := b.session.PingAt(), b.thinkAt.Add(b.config.Leeway)
	if !b.playing() || ping.Before(thought) {
		return ping
	}
	return thought
}

// Leave has the bot leave the world, in its next step or once it has entered.
func (b *Bot) Leave() {
	b.leaving = true
	b.leaveIfAsked()
}

func (b *Bot) leaveIfAsked() {
	if b.leaving && !b.left && (b.online || b.session.Queued != nil) {
		b.left = true
		b.send(client.Leave())
	}
}

// Step takes the bytes that have come from the server, if any, and returns those
// to send, which are valid until the next call. An error ends the bot.
// It is [client.ErrSilent] once the node has been silent for as long as the realm allows.
func (b *Bot) Step(now time.Time, data []byte) (out []byte, err error) {
	b.now = now
	err = b.session.Consume(now, data, b.handle)
	for _, v := range b.session.Violations() {
		b.note(Note{Kind: Violated, Violation: v})
	}
	err = cmp.Or(err, b.err)
	if err != nil {
		return nil, err
	}
	if err := b.checkLink(); err != nil {
		return nil, err
	}
	if late, leeway := now.Sub(b.thinkAt), b.config.Leeway; b.playing() && late >= -leeway {
		b.thinkAt = now.Add(b.think() - min(late, leeway))
	}
	return b.session.Flush(now), nil
}

func (b *Bot) playing() bool { return b.online && !b.leaving }

// think acts, and returns how long to wait before the next thought.
func (b *Bot) think() time.Duration {
	view := b.session.View
	switch me := view.Me(); {
	case me == nil || view.Area == nil || b.trip.seq != 0 || len(b.pending.commands) >= maxWaiting && b.mayPause():
		return thinkPause
	case (me.State == proto.State_SLAIN || me.State == proto.State_GHOST) != (b.recovery.death != nil):
		return thinkPause // an event has overtaken the view that shows it
	case b.recovery.death == nil && b.config.Mishaps != 0 && !b.now.Before(b.mishapAt):
		planned := !b.mishapAt.IsZero()
		b.mishapAt = b.now.Add(time.Duration(b.random.ExpFloat64() * float64(b.config.Mishaps)))
		if planned {
			b.do(client.Smite(me.Name))
			return thinkPause
		}
	}
	if view.Me().Velocity != (world.Point{}) {
		b.note(Note{Kind: Walked})
	}
	if d, ok := b.behaviour.(*dungeonRunner); ok {
		d.checkBand(b)
	}
	return b.controller().think(b)
}

// controller returns what decides for the bot in its state of life.
func (b *Bot) controller() controller {
	if b.recovery.death != nil {
		return &b.recovery
	}
	return b.behaviour
}

// thinkNow brings the next thought forward, for an event that is worth acting on.
func (b *Bot) thinkNow() {
	if b.now.Before(b.thinkAt) {
		b.thinkAt = b.now
	}
}

func (b *Bot) handle(m *proto.ServerMessage) error {
	if b.driven != nil && b.config.Driver.Observe(m) {
		b.thinkNow()
	}
	switch body := m.Body.(type) {
	case *proto.ServerMessage_View:
		b.handleView(body.View)
	case *proto.ServerMessage_Arrival:
		b.handleArrival()
	case *proto.ServerMessage_Social:
		b.handleSocial(body.Social)
	case *proto.ServerMessage_Queued:
		b.note(Note{Kind: Queued, Count: int(body.Queued.Place)})
		b.leaveIfAsked()
	case *proto.ServerMessage_Account:
		b.chooseCharacter(body.Account)
	case *proto.ServerMessage_ResumeToken:
		b.keepToken()
	case *proto.ServerMessage_Left:
		b.keepToken()
		return ErrLeft
	case *proto.ServerMessage_Refused:
		return b.refused(body.Refused)
	case *proto.ServerMessage_Welcome, *proto.ServerMessage_Realm:
		b.config.Memory.realm = b.session.Realm
	}
	return nil
}

func (b *Bot) chooseCharacter(account *proto.Account) {
	if len(account.Characters) == 0 {
		b.send(client.CreateCharacter(proto.BotPrefix + b.config.Name))
	} else {
		b.enter(client.Enter(account.Characters[0].Id))
	}
}

// send cannot fail, as a bot's text is ASCII or came from the server.
func (b *Bot) send(m *proto.ClientMessage) { _ = b.session.Send(m) }

// do sends a command. Its latency counts from when the thought was planned, so
// that a bot which is kept waiting does not hide the wait.
func (b *Bot) do(c *proto.Command) (seq uint32) {
	seq, _ = b.session.Command(c)
	b.pending.add(b.thinkAt)
	return seq
}

// startTrip sends a command that should lead to a handoff.
func (b *Bot) startTrip(c *proto.Command) { b.trip = trip{b.do(c), b.thinkAt} }

// Circles returns the people that the bot knows.
func (b *Bot) Circles() *client.Circles { return &b.session.Circles }
