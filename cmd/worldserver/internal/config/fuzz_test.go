package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// FuzzSettings covers TOML, Playerbot.conf, variables and flags. What loads must print as a file that loads the same.
func FuzzSettings(f *testing.F) {
	f.Add("[shards.maps.'a b']\ncount = '2'\n[log]\nlevels = { shard = 'debug' }",
		"SERVER__ORIGINS=https://a.example,*", "shards.maps.a.b.max=3")
	f.Add("[worldserver]\nPlayerbot.Death.ResurrectionThrottle = 50 # ms",
		"QUOTAS__TRUSTED=10.0.0.0/8", "cluster.pins.town=one")
	f.Add(tomlfile.Format(config.Defaults()), "LOG__LEVEL=warn", "database.url=postgres://a:b@c/d")
	file := filepath.Join(f.TempDir(), "settings")
	load := func(t *testing.T, text string, sources config.Sources) (string, error) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		sources.Files = []string{file}
		c, err := config.Load(sources)
		if err != nil {
			return "", err
		}
		// A path counts from its file.
		c.Server.Data, c.Server.World, c.Log.File, c.TLS, c.NATS = "/data", "", "", config.TLS{}, config.NATS{}
		return tomlfile.Format(c.Settings), nil
	}
	f.Fuzz(func(t *testing.T, text, variable, flag string) {
		printed, err := load(t, text, config.Sources{
			Environment: []string{"TICKHOLD_" + variable},
			Flags:       []config.Flag{{Typed: "--set", Setting: flag}},
		})
		if err != nil {
			return
		}
		if again, err := load(t, printed, config.Sources{}); err != nil || again != printed {
			t.Errorf("it prints\n%s\nwhich loads with %v as\n%s", printed, err, again)
		}
	})
}
