package app_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

// border has its only graveyard in town, and its cave on another node.
const border = `
-- world.toml --
[death]
repeat_waits = ["0s"]
-- town --
....
graveyard 0,0
warp 3,0 cave 1,0
-- cave --
....
warp 0,0 town 2,0`

func acrossBorder(t *testing.T, settings string) (r *realm, a, b member) {
	t.Parallel()
	r = newRealm(t, settings)
	r.world = servertest.Folder(t, worldtest.Files(border))
	return r, r.start("a"), r.start("b")
}

// until reads a client's messages until something holds.
func until(t *testing.T, conn *client.Conn, what string, holds func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := conn.Await(ctx, holds); err != nil {
		t.Fatalf("gave up waiting until %s: %v", what, err)
	}
}

func arrives(t *testing.T, conn *client.Conn, area string, at member) {
	t.Helper()
	until(t, conn, "it is in "+area+" at "+at.Listen, func() bool {
		return conn.View.Map == area && conn.View.Me() != nil && conn.Endpoint().Address == at.Listen
	})
}

func TestACorpseRunAndASecondLoginCrossNodes(t *testing.T) {
	_, a, b := acrossBorder(t, pinned)
	awaitShards(t, "cave@b town@a", a, b)
	ada := ask(t, b.Server, client.Register("ada", password), client.CreateCharacter("Ada"), client.Enter(1))
	arrives(t, ada, "town", a)
	must(t, ada.Do(t.Context(), client.Walk(nav.Cell{X: 3})))
	arrives(t, ada, "cave", b)

	command(t, a.data, "kill ada", 0)
	must(t, ada.Do(t.Context(), client.Release()))
	arrives(t, ada, "town", a)
	must(t, ada.Do(t.Context(), client.Walk(nav.Cell{X: 3})))
	arrives(t, ada, "cave", b)
	until(t, ada, "she sees her corpse", func() bool {
		return ada.View.Entity(ada.View.Private.GetDeath().GetCorpse()) != nil
	})
	do(t, ada, client.Revive(proto.Revival_AT_CORPSE), proto.State_CALM)

	again := ask(t, a.Server, client.Login("ada", password), client.Enter(1))
	arrives(t, again, "cave", b)
	contains(t, lastWord(t, ada), "taken_over")
	command(t, a.data, "status", 0, "1 online")
}

func TestAPartyGathersFromTwoNodes(t *testing.T) {
	_, a, b := acrossBorder(t, "shards = { count = 2, change_cooldown = '0s' }")
	awaitShards(t, "cave@a cave@b town@a town@b", a, b)
	ada := ask(t, a.Server, client.Register("ada", password), client.CreateCharacter("Ada"), client.Enter(1))
	bo := ask(t, a.Server, client.Register("bo", password), client.CreateCharacter("Bo"), client.Enter(2))
	if ada.View.Shard == bo.View.Shard {
		must(t, bo.Do(t.Context(), client.ChangeShard(0)))
		until(t, bo, "they are apart", func() bool { return ada.View.Shard != bo.View.Shard })
	}
	heard := ""
	bo.OnMessage = func(m *proto.ServerMessage) { heard += m.GetSocial().GetChat().GetText() }
	eventually(t, "each node knows of the other's", func() bool { // or the whisper is rebuffed
		_ = ada.Do(t.Context(), client.Whisper("bo", "psst"))
		must(t, bo.Request(t.Context(), client.Ping(1)))
		return heard != ""
	})
	contains(t, newChatUser(t, ada).try("/invite bo"), "<nil>")
	until(t, bo, "he is invited", func() bool { return len(bo.Circles.Invitations) > 0 })
	must(t, bo.Do(t.Context(), client.Petition(proto.Roll_PARTY, proto.Petition_ACCEPT, "")))
	until(t, bo, "he sees his leader", func() bool {
		return len(bo.Circles.Party) == 2 &&
			slices.ContainsFunc(bo.View.Entities, func(e client.Entity) bool { return e.Name == "Ada" })
	})
}

func TestWithoutNATSPlayGoesOnAndATripIsRefused(t *testing.T) {
	r, a, b := acrossBorder(t, pinned)
	awaitShards(t, "cave@b town@a", a, b)
	ada := ask(t, a.Server, client.Register("ada", password), client.CreateCharacter("Ada"), client.Enter(1))
	failures := ""
	ada.OnMessage = func(m *proto.ServerMessage) {
		for _, e := range m.GetView().GetEvents() {
			if failure := e.GetFailure(); failure != nil {
				failures += fmt.Sprint(failure.Reason)
			}
		}
	}
	r.bus.Shutdown()
	must(t, ada.Do(t.Context(), client.Walk(nav.Cell{X: 3})))
	until(t, ada, "the trip fails", func() bool { return failures != "" })
	contains(t, failures, "NODE_UNREACHABLE")
	must(t, ada.Do(t.Context(), client.Walk(nav.Cell{X: 0})))
	bo := ask(t, b.Server, client.Register("bo", password), client.CreateCharacter("Bo"), client.Enter(2))
	arrives(t, bo, "town", a)
}
