package app_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/cmd/worldserver/app"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestMain(m *testing.M) {
	servertest.Main(m, func() { app.Main(slices.Concat(testOptions(), testHooks(), testChecks())...) })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func ask(t *testing.T, s *servertest.Server, requests ...*proto.ClientMessage) *client.Conn {
	t.Helper()
	conn, err := client.Dial(t.Context(), s.Listen, new(client.Maps))
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	for _, request := range requests {
		must(t, conn.Request(t.Context(), request))
	}
	return conn
}

const password = "correct horse"

const twoMaps = `
-- town --
...
warp 1,0 cave 0,0
-- cave --
...#.`

func TestARestartBringsEveryoneBackWhereTheyWere(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		data, dir := t.TempDir(), servertest.Folder(t, worldtest.Files(twoMaps))
		s := servertest.Start(t, data, "--world", dir, "--set", "shards.count=3")
		ada := ask(t, s, client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(1))
		must(t, ada.Do(t.Context(), client.Steer(1, 0)))
		must(t, ada.Await(t.Context(), func() bool { return ada.View.Map == "cave" }))
		must(t, ada.Do(t.Context(), client.ChangeShard(3)))
		must(t, ada.Await(t.Context(), func() bool { return ada.View.Shard == 3 }))
		must(t, ada.Do(t.Context(), client.Steer(1, 0)))
		must(t, ada.Await(t.Context(), func() bool {
			me := ada.View.Me()
			return me.Velocity.X == 0 && me.Position(0).Cell().X == 2
		}))
		if ended := s.Signal(signal); ended.Status != 0 {
			t.Fatalf("%v gave %+v", signal, ended)
		}
		contains(t, fmt.Sprint(ada.Await(t.Context(), func() bool { return false })), "shutting_down")

		again := servertest.Start(t, data, "--world", dir, "--set", "shards.count=3")
		before, after := ada.View, ask(t, again, client.Login("ada", password), client.Enter(1)).View
		if after.Map != "cave" || after.Shard != 3 || after.Me().Position(0) != before.Me().Position(0) ||
			after.Epoch != before.Epoch+1 {
			t.Errorf("it left at %v and came back at %v", before.Arrival, after.Arrival)
		}
		if again.BotKey != s.BotKey || again.AdminToken != s.AdminToken {
			t.Error("the secrets changed")
		}
	}
}

func get(t *testing.T, url, token string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(data)
}

func TestTheDemoRunsWithNoWorld(t *testing.T) {
	data := t.TempDir()
	log := filepath.Join(data, "server.log")
	s := servertest.Start(t, data, "--set", "log.format=json", "--set", "log.file="+log)
	if info, err := os.Stat(filepath.Join(data, "run.json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("run.json: %v, %v", info, err)
	}
	_, page := get(t, "http://"+s.HTTP, "")
	contains(t, page, "<canvas")
	if status, _ := get(t, "http://"+s.Admin+"/api/status", "a guess"); status != http.StatusUnauthorized {
		t.Errorf("a wrong token got %d", status)
	}
	_, status := get(t, "http://"+s.Admin+"/api/status", s.AdminToken)
	contains(t, status, `"online":0`, `"map":"crypt"`)

	ended := s.Signal(syscall.SIGTERM)
	contains(t, ended.Out, s.Listen, "worldbot run --data")
	for line := range strings.Lines(ended.Err) {
		var entry struct{ Logger, Level string }
		err := json.Unmarshal([]byte(line), &entry)
		// Only the logger "admin" warns, of the wrong token.
		if err != nil || entry.Logger == "" || (entry.Level == "info") == (entry.Logger == "admin") {
			t.Errorf("the log has %s", line)
		}
	}
	if file, err := os.ReadFile(log); err != nil || string(file) != ended.Err {
		t.Errorf("the log file has %s, %v", file, err)
	}
}

func TestAServerThatCannotStartSaysWhyInOneLine(t *testing.T) {
	data := t.TempDir()
	running := servertest.Start(t, data)
	broken := servertest.Folder(t,
		worldtest.Files("-- world.toml --\nstart = { map = \"twon\", x = 0, y = 0 }\n-- town --\n."))
	for _, test := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"--listen", running.Listen}, 1, running.Listen + " is already in use"},
		{[]string{"--data", data}, 1, "is in use by another server"},
		{[]string{"--world", filepath.Join(data, "nowhere")}, 1, "does not exist"},
		{[]string{"--world", broken}, 1, `world.toml:1: start is at "twon", which is not a map; did you mean "town"?`},
		{[]string{"--set", "shards.maps.twon.count=2"}, 2, `did you mean "town"?`},
	} {
		got := servertest.Run(t, "", slices.Concat(servertest.AnyPorts, []string{"--data", t.TempDir()}, test.args)...)
		if got.Status != test.status || strings.Count(got.Err, "\n") != 1 || !strings.Contains(got.Err, test.want) {
			t.Errorf("%v gave %+v", test.args, got)
		}
	}
	ask(t, running, client.Ping(1))
}
