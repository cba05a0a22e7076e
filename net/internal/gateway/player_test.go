package gateway_test

import (
	"fmt"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
)

// Player is a client on a socket. A broken rule of the protocol fails its test.
type Player struct {
	*client.Conn
	ID world.CharacterID
	// Answers and Events are all that it has read.
	Answers []*proto.Answer
	Events  []*proto.Event

	realm *Realm
}

// Dial returns a client that has been welcomed.
func (r *Realm) Dial() *Player {
	r.t.Helper()
	conn, err := client.Dial(r.Ctx, r.Address, &r.maps)
	r.Must(err)
	r.t.Cleanup(func() { _ = conn.Close() })
	p := &Player{Conn: conn, realm: r}
	conn.OnMessage = func(m *proto.ServerMessage) {
		p.Answers = append(p.Answers, m.GetView().GetAnswers()...)
		p.Events = append(p.Events, m.GetView().GetEvents()...)
		for _, v := range conn.Violations() {
			r.t.Errorf("%s: %s", v.Rule, v.Detail)
		}
	}
	return p
}

// Character returns a new character that stands in a cell of a map.
func (r *Realm) Character(name, area string, x, y int32) world.Character {
	return saved.NewCharacter(r.World, name, nav.Place{Map: r.World.Map(area).Index, Cell: nav.Cell{X: x, Y: y}})
}

// Crowd returns n characters in one cell, named by a prefix and their number.
func (r *Realm) Crowd(n int, prefix, area string, x, y int32) (crowd []world.Character) {
	for i := range n {
		crowd = append(crowd, r.Character(fmt.Sprint(prefix, i), area, x, y))
	}
	return crowd
}

// Join saves characters, and brings them into the world. Each has an account of
// its own name, which may send test commands.
func (r *Realm) Join(characters ...world.Character) (players []*Player) {
	r.t.Helper()
	for _, c := range characters {
		account, err := r.DB.Accounts.CreateAccount(r.Ctx, store.Account{Name: c.Name, Bot: true})
		r.Must(err)
		_, err = r.DB.Accounts.CreateCharacter(r.Ctx, account.ID, c, 1)
		r.Must(err)
		players = append(players, r.LogIn(c.Name))
	}
	r.While(func() { Each(players, func(p *Player) { p.Ask(client.Enter(uint64(p.ID))) }) })
	return players
}

// LogIn returns a new client of an account that Join made, yet to enter.
func (r *Realm) LogIn(name string) *Player {
	r.t.Helper()
	p := r.Dial()
	p.Ask(client.BotLogin(proto.SignBotToken(Key, name, time.Now().Add(patience))))
	p.ID = world.CharacterID(p.Account.Characters[0].Id)
	return p
}

// Each calls do for all players at once, and waits for them.
func Each(players []*Player, do func(*Player)) {
	var all sync.WaitGroup
	for _, p := range players {
		all.Go(func() { do(p) })
	}
	all.Wait()
}

// Ask sends a request, which must be granted.
func (p *Player) Ask(request *proto.ClientMessage) {
	p.realm.t.Helper()
	p.realm.Must(p.Request(p.realm.Ctx, request))
}

// Queue returns once the commands wait in the server for the next tick.
func (p *Player) Queue(commands ...*proto.Command) {
	p.realm.t.Helper()
	for _, c := range commands {
		_, err := p.Command(c)
		p.realm.Must(err)
	}
	p.Ask(client.Ping(1))
}

// Until reads until done reports true.
func (p *Player) Until(done func() bool) {
	p.realm.t.Helper()
	p.realm.Must(p.Await(p.realm.Ctx, done))
}

// Reach reads until the character stands on a map.
func (p *Player) Reach(area string) {
	p.realm.t.Helper()
	p.Until(func() bool { return p.View.Map == area && p.View.Me() != nil })
}

// Refusals reads until every command has its answer, and returns those answers.
func (p *Player) Refusals() (refusals []proto.Reason) {
	p.realm.t.Helper()
	p.Until(func() bool { return p.Unanswered() == 0 })
	for _, a := range p.Answers {
		refusals = append(refusals, a.Refusal)
	}
	return refusals
}

// Failure reads until something comes to nothing, and returns why.
func (p *Player) Failure() (reason proto.Reason) {
	p.realm.t.Helper()
	p.Until(func() bool {
		for _, e := range p.Events {
			reason = max(reason, e.GetFailure().GetReason())
		}
		return reason != proto.Reason_NONE
	})
	return reason
}

// Find reads until an entity of this name is in sight.
func (p *Player) Find(name string) (found *client.Entity) {
	p.realm.t.Helper()
	p.Until(func() bool {
		for _, e := range p.View.Entities {
			if e.Name == name {
				found = &e
			}
		}
		return found != nil
	})
	return found
}
