package main

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

func TestMain(m *testing.M) { servertest.Main(m, main) }

const town = "-- world.toml --\neconomy.kit = [{ item = 'gold', count = 2000 }]\n-- town --\n."

func TestTheServerHasTheCommands(t *testing.T) {
	s, ctx := servertest.Start(t, t.TempDir(), "--world", servertest.Folder(t, worldtest.Files(town))), t.Context()
	conn, err := client.Dial(ctx, s.Listen, new(client.Maps))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	err = errors.Join(
		conn.Request(ctx, client.BotLogin(proto.SignBotToken(s.BotKey, "bo", time.Now().Add(time.Hour)))),
		conn.Request(ctx, client.CreateCharacter("bot-bo")),
		conn.Request(ctx, client.Enter(1)),
		conn.Do(ctx, client.Say("/deposit 20")),
		conn.Await(ctx, func() bool { return conn.View.Bag.GetGold() == 1980 }),
	)
	if err != nil {
		t.Error(err)
	}
}

func TestNoGoldIsLostAndInterestIsPaid(t *testing.T) {
	w := worldtest.Sketch(t, town)
	extensions := world.Extensions{Features: []func(*game.Registry){addBank}}
	zone := world.NewZone(world.Config{World: w, Map: w.Maps[0], ViewRate: 20, Extensions: extensions})
	now := world.Time(1e6)
	ada, screen := saved.NewCharacter(w, "Ada", w.Start), new(worldtest.Screen)
	ada.ID, ada.Epoch = 1, 1
	var got []string
	step := func(in zoneio.Input) {
		in.Command.Seq, in.Command.Epoch = uint32(len(got)), 1
		in.Character, now = 1, now.Add(10*time.Second)
		heard := ""
		for _, m := range screen.Read(t, zone.Step(now, []zoneio.Input{in}).Frames[0].Data) {
			for _, e := range m.GetView().GetEvents() {
				heard += e.GetNotice() + e.GetMessage().GetJson() + " "
			}
			for _, a := range m.GetView().GetAnswers() {
				heard += a.Refusal.String()
			}
		}
		got = append(got, fmt.Sprint(zone.Characters()[0].Bag.Gold, " ", heard))
	}
	step(zoneio.Input{Order: zoneio.Admit{Handoff: zoneio.Handoff{Character: ada}}})
	lines := []string{"/deposit 600", "/deposit 600", "/deposit 9000", "/withdraw 601", "/withdraw x", "/withdraw 100"}
	for _, line := range lines {
		step(zoneio.Input{Command: worldtest.Command("say: %q", line)})
	}
	step(zoneio.Input{Command: worldtest.Command("message {name: 'balance'}")})

	const full = "1400 You have 600 in the bank, which holds up to 1000. CANCELLED"
	want := []string{
		"2000 ", "1400 NONE", full, "1400 NOT_ENOUGH", full, "1400 Write it as /withdraw 20 CANCELLED", "1500 NONE",
		"1500 505 NONE",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
