package main

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldserver/app"
	"github.com/tickhold/tickhold/world/worldtest"
)

// asWorldbot is set in the environment of a process that is to be worldbot.
const asWorldbot = "WORLDBOT_TEST_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(asWorldbot) != "" {
		main()
	}
	servertest.Main(m, func() { app.Main() })
}

type outcome struct {
	load.Report
	status int
	said   string
}

func worldbot(t *testing.T, args ...string) (o outcome) {
	t.Helper()
	var out, errs strings.Builder
	o.status = cli.Run(t.Context(), command(), append([]string{"run", "--json", "-"}, args...),
		cli.Streams{Out: &out, Err: &errs})
	if err := json.NewDecoder(strings.NewReader(out.String())).Decode(&o.Report); err != nil && err != io.EOF {
		t.Fatal(err)
	}
	o.said = errs.String()
	want := exitStatuses[o.Result]
	if o.Result == load.Inconclusive && !o.SetsOutToProve() {
		want = 0
	}
	if o.Result != "" && (o.status != want || !strings.Contains(o.said, o.Sentence())) {
		t.Errorf("the verdict is %q, but the status is %d, and it said:\n%s", o.Sentence(), o.status, o.said)
	}
	// Whether worldbot and the server get enough CPU depends on the machine, and is not what these tests are about.
	rested := o.Report
	rested.Valid, rested.Server = true, nil
	if o.Result == load.Inconclusive && rested.Reach().Result == load.Passed {
		o.status = 0
	}
	return o
}

const burrows = `
-- mobs.toml --
[rat]
health = 1
respawn = "0s"
-- town --
....
warp 3,0 cave 1,0
spawn 0,0,2,1 rat 20
-- cave --
....
warp 0,0 town 2,0
spawn 1,0,3,1 rat 20`

func serve(t *testing.T, world string, args ...string) (data string, s *servertest.Server) {
	data = t.TempDir()
	return data, servertest.Start(t, data, append(args, "--world", servertest.Folder(t, worldtest.Files(world)))...)
}

func TestBotsPlay(t *testing.T) {
	data, _ := serve(t, burrows)
	got := worldbot(t, "--data", data, "--bots", "20", "--duration", "2s")
	if got.status != 0 || got.Bots.Online != 20 || got.Bots.Active == 0 || len(got.KillsByMap) != 2 ||
		got.Latency.Login.Count != 20 {
		t.Errorf("got %+v", got)
	}
}

func TestBotsWarpWithAndWithoutTestCommands(t *testing.T) {
	for _, allowed := range []string{"true", "false"} {
		data, _ := serve(t, burrows, "--set", "bots.test_commands="+allowed)
		got := worldbot(t, "--data", data, "--bots", "10", "--duration", "2s", "--scenario", "warp")
		if got.status != 0 || len(got.HandoffsByMap) != 2 || got.Handoffs < 10 {
			t.Errorf("with test_commands=%s: got %+v", allowed, got)
		}
	}
}

func TestMissingBotsFailTheRun(t *testing.T) {
	data, _ := serve(t, "-- town --\n..", "--set", "limits.connections=3")
	got := worldbot(t, "--data", data, "--bots", "8", "--duration", "100ms")
	if got.status != 1 || got.Bots.Online > 3 || got.Bots.Failed != 8-got.Bots.Online ||
		!strings.Contains(got.said, "of 8 bots failed") {
		t.Errorf("got %+v", got)
	}
}

func TestMistakesAreOneClearError(t *testing.T) {
	data, s := serve(t, "-- town --\n..")
	t.Setenv(keyVariable, "not the server's key")
	for _, test := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"--data", t.TempDir()}, 1, "no server is running on the data folder"},
		{[]string{"--addr", s.Listen}, 1, "not signed with this server's bot key"},
		{[]string{"--data", data, "--scenario", "wrap"}, 2, `not "wrap"`},
		{[]string{"--data", data, "--bots", "0"}, 2, "--bots must be from 1"},
	} {
		got := worldbot(t, test.args...)
		if got.status != test.status || strings.Count(got.said, "\n") != 1 || !strings.Contains(got.said, test.want) {
			t.Errorf("%v gave %d and %q", test.args, got.status, got.said)
		}
	}
}

func TestMarketBotsTradeAndTheAuditIsClean(t *testing.T) {
	data := t.TempDir()
	servertest.Start(t, data, "--set", "shards.maps.town.count=2")
	got := worldbot(t, "--data", data, "--scenario", "market", "--bots", "60", "--duration", "4s")
	audit := servertest.Run(t, "", "audit", "--data", data)
	if got.status != 0 || got.Trades == 0 || got.PickUps == 0 || got.Handoffs == 0 ||
		audit.Status != 0 {
		t.Errorf("%+v\n%+v", got, audit)
	}
}

func TestBotsPlayOverEveryTransport(t *testing.T) {
	keys := t.TempDir()
	plain, _ := serve(t, burrows)
	secure, s := serve(t, burrows, servertest.WriteCertificate(t, keys)...)
	for _, args := range [][]string{
		{"--data", plain, "--transport", "ws"}, {"--data", secure}, {"--data", secure, "--transport", "ws"},
		{"--data", secure, "--addr", "wss://" + s.HTTP + "/ws", "--ca", keys + "/cert.pem"},
	} {
		got := worldbot(t, append(args, "--bots", "5", "--duration", "1s")...)
		if got.status != 0 || got.Latency.Command.Count == 0 {
			t.Errorf("%v: %+v", args, got)
		}
	}
	got := worldbot(t, "--data", secure, "--addr", "tls://"+s.Listen)
	if got.status != 1 || !strings.Contains(got.said, "certificate") {
		t.Errorf("with a certificate that it cannot trust: %+v", got)
	}
}
