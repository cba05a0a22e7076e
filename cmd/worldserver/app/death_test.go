package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

const chapel = `
-- world.toml --
[death]
repeat_waits = ["1h"]
-- town --
..
graveyard 0,0`

func botLogin(s *servertest.Server) *proto.ClientMessage {
	return client.BotLogin(proto.SignBotToken(s.BotKey, "bo", time.Now().Add(time.Hour)))
}

// do sends a command, and waits until the character is in a state, durably.
func do(t *testing.T, conn *client.Conn, command *proto.Command, state proto.State) {
	t.Helper()
	must(t, conn.Do(t.Context(), command))
	must(t, conn.Await(t.Context(), func() bool {
		me, self := conn.View.Me(), conn.View.Private
		return me != nil && me.State == state && self.DurableRevision == self.Revision
	}))
}

func TestEachDeathStateSurvivesARestart(t *testing.T) {
	dir := servertest.Folder(t, worldtest.Files(chapel))
	for _, signal := range []os.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		for _, state := range []string{"dead", "ghost", "living ghost"} {
			t.Run(state+" "+signal.String(), func(t *testing.T) {
				data, prevent := t.TempDir(), state == "living ghost"
				conf := filepath.Join(data, "Playerbot.conf")
				start := func(prevent bool) *servertest.Server {
					line := "Playerbot.Death.PreventCorpses = " + map[bool]string{true: "1", false: "0"}[prevent]
					must(t, os.WriteFile(conf, []byte(line), 0o600))
					return servertest.Start(t, data, "--world", dir, "--config", conf, "--set", "death.fake_run=1h")
				}
				s := start(prevent)
				bo := ask(t, s, botLogin(s), client.CreateCharacter("bot-bo"), client.Enter(1))
				if prevent {
					do(t, bo, client.Smite("*"), proto.State_GHOST)
				} else { // twice, for the wait
					do(t, bo, client.Smite("*"), proto.State_SLAIN)
					do(t, bo, client.Release(), proto.State_GHOST)
					must(t, bo.Await(t.Context(), func() bool { return bo.View.Epoch == 2 }))
					do(t, bo, client.Revive(proto.Revival_AT_CORPSE), proto.State_CALM)
					do(t, bo, client.Smite("*"), proto.State_SLAIN)
				}
				if state == "ghost" {
					do(t, bo, client.Release(), proto.State_GHOST)
				}
				before := bo.View.Private.Death
				s.Signal(signal)

				s = start(false)
				view := ask(t, s, botLogin(s), client.Enter(1)).View
				after, stillDead := view.Private.Death, state == "dead" && signal == syscall.SIGKILL
				if after.GetReviveTime() != before.Time+3600_000 || after.Prevented != prevent ||
					!protobuf.Equal(after.Place, before.Place) {
					t.Errorf("its death was %v, and is %v", before, after)
				}
				if (view.Me().State == proto.State_SLAIN) != stillDead ||
					(view.Entity(after.GetCorpse()) == nil) != (prevent || stillDead) {
					t.Errorf("it is %v, and sees %d entities", view.Me().State, len(view.Entities))
				}
			})
		}
	}
}

// awaitSQL asks the database until it gives an answer.
func awaitSQL(t *testing.T, data, query, want string) {
	t.Helper()
	var got servertest.Result
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); {
		got = servertest.Run(t, "", "sql", "--data", data, query)
		if got.Out == want {
			return
		}
	}
	t.Fatalf("%s gave %+v, want %q", query, got, want)
}

func TestResidentsLiveDieAndOutlastARestart(t *testing.T) {
	data := t.TempDir()
	args := []string{
		"--set", "residents.count=30", "--set", "residents.workers=2", "--set", "limits.connections=1",
		"--set", "log.levels.playerbot.corpse=debug",
	}
	s := servertest.Start(t, data, append(args, "--set", "residents.mishaps=1s", "--set", "death.fake_run=100ms")...)
	awaitSQL(t, data, "SELECT COUNT(DISTINCT character_id) FROM bot_metrics WHERE metric = 'resurrection'", "30\n")
	awaitSQL(t, data, "SELECT COUNT(DISTINCT map) > 1, COUNT(*) > 0, NULL, 'a'||char(9, 27) "+
		"FROM character_db.bot_metrics WHERE metric = 'corpse_prevented';", "1\t1\t\\N\ta\\t\\x1b\n")
	ask(t, s, client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(31))
	ended := s.Signal(syscall.SIGTERM)
	contains(t, ended.Err, "playerbot.corpse  corpse_prevented", "playerbot.corpse  resurrection", "bot-resident-30")
	if ended.Status != 0 || strings.Contains(ended.Err, "WARN") || strings.Contains(ended.Err, "ERROR") {
		t.Errorf("the server ended with %+v", ended)
	}

	servertest.Start(t, data, append(args, "--set", "death.prevent_corpses=false")...)
	awaitSQL(t, data,
		"SELECT COUNT(*), SUM(life = 0 OR NOT death_prevented), MIN(deaths) > 0 FROM characters WHERE bot",
		"30\t30\t1\n")
}

func TestResidentsLeaveSeatsForPeople(t *testing.T) {
	data, dir := t.TempDir(), servertest.Folder(t, worldtest.Files(chapel))
	s := servertest.Start(t, data, "--world", dir,
		"--set", "residents.count=20", "--set", "shards.max=1", "--set", "shards.capacity=10")
	awaitSQL(t, data, "SELECT COUNT(*), SUM(epoch > 0) FROM characters", "20\t9\n")
	ask(t, s, client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(21))
}
