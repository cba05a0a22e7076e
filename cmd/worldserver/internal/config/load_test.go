package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/worldtest"
)

// inFolder makes a working folder with these files, given as names and texts in turn.
func inFolder(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLaterSourcesWin(t *testing.T) {
	inFolder(t,
		"worldserver.toml", "not read, because other files are named",
		"a.toml", "\ufeff[shards]\r\ncount = 2\r\ncapacity = 10\r\n[shards.maps.Town]\r\ncount = 3\r\ncapacity = 5\r\n",
		"b.toml", "[Shards]\nCapacity = ' 20'\nmax = 9\n[Shards.MAPS.'town ']\ncount = 40\n",
	)
	c, err := config.Load(config.Sources{
		Files:       []string{"a.toml", "b.toml"},
		Environment: []string{"TICKHOLD_SHARDS__MAX=5", "TICKHOLD_SHARDS__COUNT=7", "TICKHOLD_PORT=not ours"},
		Flags:       []config.Flag{{Setting: "shards.count=1"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	sizes := c.Sizes(worldtest.Sketch(t, "-- cave --\n.\n-- town --\n."))
	want := []roster.Size{{Count: 1, Max: 5, Capacity: 20}, {Count: 40, Max: 40, Capacity: 5}}
	if diff := cmp.Diff(want, sizes); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAnIncludedFileWinsOverTheOneThatNamesIt(t *testing.T) {
	inFolder(t,
		"a.toml", "Include = ['b.toml', ' c.toml']\n[shards]\ncount = 2\nmax = 7\ncapacity = 10",
		"b.toml", "include = 'd.toml'\n[shards]\ncount = 3\ncapacity = 20",
		"c.toml", "[shards]\ncapacity = 30", "d.toml", "[shards]\ncount = 4\ncapacity = 40",
	)
	dir, _ := os.Getwd()
	t.Chdir(t.TempDir())
	path := func(name string) string { return filepath.Join(dir, name+".toml") }
	c, err := config.Load(config.Sources{Files: []string{path("a")}})
	if err != nil {
		t.Fatal(err)
	}
	if s := c.Shards; s.Count != 4 || s.Max != 7 || s.Capacity != 30 {
		t.Errorf("the settings are %+v", s)
	}
	if diff := cmp.Diff([]string{path("a"), path("b"), path("d"), path("c")}, c.Files); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMistakesNameTheirPlaceAndCause(t *testing.T) {
	w := worldtest.Sketch(t, "-- town --\n.")
	for text, want := range map[string]string{
		"\ninclude = ['no.toml']":        `:2: it includes no.toml, which does not exist`,
		"include = './worldserver.toml'": `:1: it includes worldserver.toml, which leads back to this file`,
		"include = [3]":                  `:1: include must list files, such as ["tuned.toml"]`,
		"[log]\ninclude = 'a'":           `:2: include must come at the top of a config file, before the first [table]`,
		"[shards]\ncuont = 2":            `:2: unknown key shards.cuont; did you mean "count"?`,
		"[shards]\ncount =\u00a02":       `:2: "\u00a0" only looks like a plain space or quote; type it again`,
		"[log]\nlevel = “info”":          `:2: "\u201c" only looks like a plain space or quote; type it again`,
		"[shrads]":                       `:1: unknown key shrads; did you mean "shards"?`,
		"tick_rate = 50":                 `:1: unknown key tick_rate; did you mean "shards.tick_rate"?`,
		"[shards]\n\ncount = \"two\"": `:3: shards.count must be a whole number from 1 to 1000, ` +
			`not the text "two"`,
		"[shards]\ncount = 1.9": `:2: shards.count must be a whole number from 1 to 1000, not 1.9`,
		"[shards]\ncount = 0":   `:2: shards.count must be a whole number from 1 to 1000, not 0`,
		"[shards]\nlinger = 30": `:2: shards.linger must be a duration from 0s to 24h, ` +
			`with its unit, such as "30s", not 30`,
		"[shards]\ncount = 1\ncount = 2": `:3: key count is already defined`,
		"[shards]\n[log]\n[shards]": `:3: table shards already exists; ` +
			`move these keys up into it, or give this table another name`,
		"\n[shards.maps.twon]\ncount = 2":        `:2: the world has no map "twon"; did you mean "town"?`,
		"[shards.maps.town]\n[shards.maps.TOWN]": `:1: the map "town" is set twice; see worldserver.toml:2`,
		"[server]\nlisten = \"7777\"": `:2: server.listen must be HOST:PORT, ` +
			`such as "127.0.0.1:7777", not "7777"`,
		"[bots]\nkey = \"short\"":    `:2: bots.key must have at least 16 characters`,
		"[cluster.pins]\ntwon = 'a'": `:2: the world has no map "twon"; did you mean "town"?`,
		"[cluster.pins]\ntown = 'a b'": `:2: cluster.pins.town must be a node's name, ` +
			`of up to 64 letters, digits, dots, dashes and underscores, not "a b"`,
		"[cluster]\nlease = '1s'": `:2: cluster.lease must be a duration from 2s to 5m, ` +
			`with its unit, such as "30s", not the text "1s"`,
		"[cluster]\naddress = '0.0.0.0:7777'": `:2: cluster.address must be HOST:PORT or tls://HOST:PORT, ` +
			`at which clients can reach this node, not "0.0.0.0:7777"`,
		"[nats]\nurl = 'nats://a:hush@'": `:2: nats.url must hold URLs ` +
			`such as "nats://10.0.0.5:4222" or "tls://nats.example.com:4222"`,
		"database = 'postgres://a:hush@b/c'": `:1: database must be a table`,
		"[log.levels]\nshrad = \"debug\"":    `:2: log.levels.shrad is not a logger; did you mean "shard"?`,
	} {
		inFolder(t, "worldserver.toml", text)
		c, err := config.Load(config.Sources{})
		if err == nil {
			err = c.CheckMaps(w)
		}
		if err == nil || err.Error() != "worldserver.toml"+want {
			t.Errorf("%q:\n got %v\nwant worldserver.toml%s", text, err, want)
		}
	}
}

func TestMistakesOutsideFilesNameTheirSource(t *testing.T) {
	inFolder(t)
	_, err := config.Load(config.Sources{
		Files:       []string{"missing.toml"},
		Environment: []string{"TICKHOLD_SHARDS__COUNT=many"},
		Flags:       []config.Flag{{Typed: "--set log", Setting: "log"}},
	})
	for _, want := range []string{
		"missing.toml: cannot read", "TICKHOLD_SHARDS__COUNT: shards.count must be", "--set log: write it as KEY=VALUE",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q is missing from %v", want, err)
		}
	}
}

func TestPathsCountFromTheirFile(t *testing.T) {
	dir := t.TempDir()
	text := "[Server]\nWorld = '.'\ndata = 'a\\b'\n[log]\nfile = '/var/log'"
	if err := os.WriteFile(dir+"/a.toml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := config.Load(config.Sources{
		Files: []string{dir + "/a.toml"},
		Flags: []config.Flag{{Setting: "tls.key=k"}, {Setting: "tls.certificate=c"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	paths := []string{c.Server.World, c.Server.Data, c.Log.File, c.TLS.Key}
	if diff := cmp.Diff([]string{dir, dir + "/a/b", "/var/log", "k"}, paths); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestNodesNeedADatabaseAndAnAddress(t *testing.T) {
	const shared = "database.url = 'postgres://ada:hush@db/realm'\n" +
		"nats.url = 'nats://ada:hush@bus, tls://hush@other:1'\n"
	for text, want := range map[string]string{
		"nats.url = 'nats://bus'":                    "nats.url needs database.url",
		shared + "server.listen = ':7777'":           "set cluster.address",
		shared + "server.http = '[::]:80'":           "set cluster.websocket",
		shared + "nats.key = 'k'":                    "must be set together",
		shared + "nats.user = 'a'\nnats.token = 'b'": "only one of",
		shared + "server.listen = ':1'\ncluster.address = 'tls://a:1'\nnats.token = 'hush'": "",
	} {
		inFolder(t, "worldserver.toml", text)
		c, err := config.Load(config.Sources{})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, not %q", text, err, want)
		}
		shown := fmt.Sprint(err, c.Redacted(), config.Defaults().Changes(c.Settings))
		if strings.Contains(shown, "hush") {
			t.Errorf("a secret is in %s", shown)
		}
	}
}

func TestAMapsSizeChangesFromThatOfAllMaps(t *testing.T) {
	was, is := config.Defaults(), config.Defaults()
	is.Shards.Maps = map[string]config.MapShards{"town": {Count: 4, Max: was.Shards.Max}}
	if diff := cmp.Diff([]string{"shards.maps.town.count: 1 → 4"}, was.Changes(is)); diff != "" {
		t.Error(diff)
	}
}
