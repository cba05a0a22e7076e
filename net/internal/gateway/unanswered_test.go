package gateway_test

import (
	"slices"
	"testing"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
)

// The queue of a route holds so many commands here, and so many more are answered BUSY.
const queued, shed = 256, 256

// waitInLine returns a new player that is in the login queue of a full town.
func waitInLine(realm *Realm, name string) *Player {
	account, err := realm.DB.Accounts.CreateAccount(realm.Ctx, store.Account{Name: name, Bot: true})
	realm.Must(err)
	_, err = realm.DB.Accounts.CreateCharacter(realm.Ctx, account.ID, realm.Character(name, "town", 0, 0), 1)
	realm.Must(err)
	p := realm.LogIn(name)
	realm.Must(p.Send(client.Enter(uint64(p.ID))))
	realm.While(func() { p.Until(func() bool { return p.Queued != nil }) })
	return p
}

// steer sends commands whether or not the character has arrived.
func steer(realm *Realm, p *Player, commands uint32) {
	for seq := range commands {
		command := client.Steer(0, 0)
		command.Seq, command.Epoch = seq+1, 1
		realm.Must(p.Send(&proto.ClientMessage{Body: &proto.ClientMessage_Command{Command: command}}))
	}
}

func TestCommandsFromTheLoginQueueAreBounded(t *testing.T) {
	realm := start(t, func(c *Config) { c.Size.Capacity, c.Gateway.Limits.Queue = 1, queued })
	seated := realm.Join(realm.Character("ada", "town", 0, 0))[0]
	flooder, eager := waitInLine(realm, "flooder"), waitInLine(realm, "eager")
	var busy []bool
	eager.OnMessage = func(m *proto.ServerMessage) {
		for _, answer := range m.GetView().GetAnswers() {
			busy = append(busy, answer.Refusal == proto.Reason_BUSY)
		}
	}
	steer(realm, eager, queued+shed)
	eager.Ask(client.Ping(1))
	steer(realm, flooder, queued+shed+1)
	equal(t, "goodbye", goodbye(t, realm, flooder), proto.Reason_FLOODING)

	realm.While(func() {
		seated.Ask(client.Leave())
		eager.Until(func() bool { return len(busy) >= queued+shed })
	})
	equal(t, "busy answers", busy,
		slices.Concat(slices.Repeat([]bool{false}, queued), slices.Repeat([]bool{true}, shed)))
}

func TestCommandsForAShardThatDoesNotTickAreBounded(t *testing.T) {
	realm := start(t, func(c *Config) { c.Gateway.Limits.Queue = queued })
	ada := realm.Join(realm.Character("ada", "town", 0, 0))[0]
	steer(realm, ada, queued+shed+1)
	if err := ada.Request(realm.Ctx, client.Ping(1)); err == nil {
		t.Fatal("it is still connected")
	}
	realm.Until(func() bool { return realm.Logs.FilterField(zap.String("reason", "flooding")).Len() == 1 })
}
