package app_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

// command runs an admin command, and checks its exit status and what it prints.
func command(t *testing.T, data, line string, status int, wants ...string) {
	t.Helper()
	got := servertest.Run(t, "", append([]string{"admin", "--data", data}, strings.Split(line, " ")...)...)
	if got.Status != status {
		t.Errorf("%s gave %+v", line, got)
	}
	contains(t, got.Out+got.Err, wants...)
}

func lastWord(t *testing.T, conn *client.Conn) string {
	return fmt.Sprint(conn.Await(t.Context(), func() bool { return false }))
}

func TestAdminCommands(t *testing.T) {
	data := t.TempDir()
	s := servertest.Start(t, data, "--world", servertest.Folder(t, worldtest.Files(twoMaps)))
	ada := ask(t, s, client.Register("owner", password), client.CreateCharacter("Ada"), client.Enter(1))
	heard := ""
	ada.OnMessage = func(m *proto.ServerMessage) {
		for _, e := range m.GetView().GetEvents() {
			heard += e.GetAnnouncement()
		}
	}
	command(t, data, "status", 0, "1 online", "CHARACTERS", "town")
	command(t, data, "teleport ADA Cave 2 0", 0, "Ada: alive, level 1, health 100, at cave 2 0, online in shard 1")
	command(t, data, "teleport ada cave 3 0", 2, "(3, 0) is a wall")
	command(t, data, "teleport ada cav 0 0", 1, `did you mean "cave"?`)
	command(t, data, "teleport ada cave x 0", 2, `X must be a whole number from 0, not "x"`)
	command(t, data, "teleport ada", 2, "write it as: admin teleport NAME MAP X Y")
	command(t, data, "who cave --json", 0, `"name": "Ada"`)
	command(t, data, "revive ada", 1, "Ada is alive")
	command(t, data, "kill ada", 0, "Ada: dead")
	command(t, data, "revive ada", 0, "health 50")
	command(t, data, "announce back in <b>5</b>", 0)
	command(t, data, "announce two\nlines", 2, "one plain line")
	command(t, data, "drain cave 2", 1, "no shard 2")
	command(t, data, "drain cave", 0, "Draining 1 shard")
	must(t, ada.Await(t.Context(), func() bool { return ada.View.Shard == 2 && heard == "back in <b>5</b>" }))
	command(t, data, "shards cave 1001", 2, "count must be a whole number from 1 to 1000")
	command(t, data, "kick ada", 0)
	contains(t, lastWord(t, ada), "kicked")
	command(t, data, "kill ada", 1, "Ada is not online")
	command(t, data, "find ada", 0, "at cave 2 0, offline")
	command(t, data, "find a/b?c", 1, `there is no character "a/b?c"`)

	choosing := ask(t, s, client.Login("owner", password))
	command(t, data, "ban ada --for 1h rude words", 0, `"owner" is banned`)
	contains(t, lastWord(t, choosing), "banned until", "rude words")
	contains(t, fmt.Sprint(ask(t, s).Request(t.Context(), client.Login("owner", password))), "banned until")
	command(t, data, "unban ada", 0)
	ask(t, s, client.Login("owner", password))

	contains(t, s.Signal(syscall.SIGTERM).Err,
		`admin  command  {"request": "POST /api/characters/ada/kill"`, `"reason":"rude words"`)
	command(t, data, "status", 1, "no server is running")
}

// metric returns the value of a series, or -1.
func metric(t *testing.T, s *servertest.Server, series string) float64 {
	_, page := get(t, "http://"+s.Admin+"/metrics", s.AdminToken)
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(series) + ` (\S+)$`).FindStringSubmatch(page)
	if match == nil {
		return -1
	}
	value, err := strconv.ParseFloat(match[1], 64)
	must(t, err)
	return value
}

func awaitMetric(t *testing.T, s *servertest.Server, series string, done func(float64) bool) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); !done(metric(t, s, series)); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("%s stays at %v", series, metric(t, s, series))
		}
	}
}

func is(want float64) func(float64) bool { return func(got float64) bool { return got == want } }

func TestReload(t *testing.T) {
	data := t.TempDir()
	file := filepath.Join(data, "realm.toml")
	write := func(text string) { must(t, os.WriteFile(file, []byte(text), 0o600)) }
	write("")
	s := servertest.Start(t, data, "--config", file, "--world", servertest.Folder(t, worldtest.Files(chapel)))
	bo := ask(t, s, botLogin(s), client.CreateCharacter("bot-bo"), client.Enter(1))

	write("[shards]\ncount = 3\n[shards.maps.twon]\ncount = 2")
	command(t, data, "reload", 2, `realm.toml:3: the world has no map "twon"`, "nothing was changed")
	awaitMetric(t, s, "tickhold_shards", is(1))

	const secret = "a secret of some length"
	write("[shards]\ncount = 3\ntick_rate = 50\n[death]\nprevent_corpses = false\n[residents]\ncount = 5\n" +
		"[log.levels]\nplayerbot = \"debug\"\n[bots]\nkey = \"" + secret + `"`)
	command(t, data, "reload", 0, "shards.count: 1 → 3",
		"These need a restart:\n  bots.key\n  shards.tick_rate: 100 → 50\n")
	awaitMetric(t, s, `tickhold_shard_characters{map="town",shard="3"}`, is(2))
	do(t, bo, client.Smite("bot-bo"), proto.State_SLAIN)

	write("")
	s.Reload()
	awaitMetric(t, s, "tickhold_shards", is(1))
	awaitMetric(t, s, "tickhold_characters", is(1))
	log := s.Signal(syscall.SIGTERM).Err
	if !strings.Contains(log, "playerbot.corpse  death") || strings.Contains(log, secret) {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestMetricsAreBoundedAndNeedTheToken(t *testing.T) {
	var sketch strings.Builder
	for i := range 300 {
		fmt.Fprintf(&sketch, "-- m%d --\n..\n", i)
	}
	s := servertest.Start(t, t.TempDir(), "--world", servertest.Folder(t, worldtest.Files(sketch.String())))
	bo := ask(t, s, botLogin(s), client.CreateCharacter("bot-bo"), client.Enter(1))
	must(t, bo.Do(t.Context(), client.Teleport(&proto.Place{Map: "m99"})))
	awaitMetric(t, s, "tickhold_handoff_seconds_count", is(1))

	_, page := get(t, "http://"+s.Admin+"/metrics", s.AdminToken)
	contains(t, page, `tickhold_shard_characters{map="m99",shard="1"} 1`,
		`tickhold_shard_tick_seconds_total{map="m99",phase="views",shard="1"}`,
		"tickhold_connections 1", `tickhold_drops_total{reason="too_slow"} 0`,
		"tickhold_save_lag_seconds", `tickhold_death_events_total{event="rescue"} 0`)
	if series := strings.Count(page, "\ntickhold_"); series > 500 {
		t.Errorf("there are %d series", series)
	}
	_, goroutines := get(t, "http://"+s.Admin+"/debug/pprof/goroutine?debug=1", s.AdminToken)
	contains(t, goroutines, `{"map":"m99", "shard":"1"}`)
	for path, want := range map[string]int{
		"/metrics": http.StatusUnauthorized, "/debug/pprof/": http.StatusUnauthorized,
		"/healthz": http.StatusOK, "/readyz": http.StatusOK,
	} {
		if status, _ := get(t, "http://"+s.Admin+path, ""); status != want {
			t.Errorf("%s with no token gave %d", path, status)
		}
	}
}

func TestAThousandDeathsLeaveNoGoroutines(t *testing.T) {
	s := servertest.Start(t, t.TempDir(), "--world", servertest.Folder(t, worldtest.Files(chapel)),
		"--set", "residents.count=200", "--set", "residents.mishaps=1ms",
		"--set", "death.fake_run=0s", "--set", "death.resurrection_batch=100")
	awaitMetric(t, s, "tickhold_characters", is(200))
	before, revived := metric(t, s, "go_goroutines"), metric(t, s, `tickhold_death_events_total{event="resurrection"}`)
	awaitMetric(t, s, `tickhold_death_events_total{event="resurrection"}`,
		func(n float64) bool { return n >= revived+1000 })
	awaitMetric(t, s, "go_goroutines", func(n float64) bool { return n <= before })
}
