//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	nats "github.com/nats-io/nats-server/v2/server"

	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/shard/store/pgtest"
)

func TestTwoRunsAtOnceNeedNoNames(t *testing.T) {
	t.Parallel()
	data, s := serve(t, burrows)
	first, said := spawn(t, ":", "--data", data, "--scenario", "idle", "--bots", "3", "--duration", "1h")
	awaitStatus(t, s, func(status admin.Status) bool { return status.Online == 3 })
	second := worldbot(t, "--data", data, "--scenario", "idle", "--bots", "3", "--duration", "1ms")
	if second.status != 0 {
		t.Errorf("the second run gave %+v", second)
	}
	_ = first.Process.Signal(os.Interrupt) // Wait says if it has ended already
	if err := first.Wait(); err != nil {
		t.Errorf("the first run ended with %v:\n%s", err, said)
	}
}

func TestNoNodeNeedsToTrustTheAddressOfTheBots(t *testing.T) {
	t.Parallel()
	database := pgtest.URL(t)
	bus, err := nats.NewServer(&nats.Options{Host: "127.0.0.1", Port: nats.RANDOM_PORT, NoSigs: true, NoLog: true})
	if err != nil {
		t.Fatal(err)
	}
	bus.Start()
	t.Cleanup(bus.Shutdown)
	if !bus.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	config := filepath.Join(t.TempDir(), "realm.toml")
	const settings = "cluster.lease = '30s'\nquotas = { trusted = [], connections = 3 }\n"
	if err := os.WriteFile(config, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	start := func(name string) (data string) {
		data, _ = serve(t, burrows, "--config", config, "--set", "cluster.name="+name,
			"--set", "database.url="+database, "--set", "nats.url="+bus.ClientURL())
		return data
	}
	start("a")
	got := worldbot(t, "--data", start("b"), "--scenario", "idle", "--bots", "40", "--duration", "1ms")
	if got.status != 0 || got.Bots.Online != 40 {
		t.Errorf("%d bots are online, and these failed: %v\n%s", got.Bots.Online, got.Failures, got.said)
	}
}
