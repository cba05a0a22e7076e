package app_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/cmd/worldserver/app"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/world"
)

// stallVariable names a file. In a server that has it, a death stalls its shard while that file exists.
const stallVariable = "TEST_STALL_WHILE"

type stallingHooks struct {
	world.NoHooks
	file string
}

func (h stallingHooks) BeforeDeath(world.DeathEvent) world.Fate {
	for {
		if _, err := os.Stat(h.file); err != nil {
			return world.Spare
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func testOptions() []app.Option {
	file := os.Getenv(stallVariable)
	if file == "" {
		return nil
	}
	return []app.Option{app.WithHooks(func() world.Hooks { return stallingHooks{file: file} })}
}

// awaitProblem waits until a live server is not ready, for just one reason.
func awaitProblem(t *testing.T, s *servertest.Server, want string) {
	t.Helper()
	eventually(t, "/readyz says that "+want, func() bool {
		status, body := get(t, "http://"+s.Admin+"/readyz", "")
		return status == http.StatusServiceUnavailable && body == want+"\n"
	})
	if status, _ := get(t, "http://"+s.Admin+"/healthz", ""); status != http.StatusOK {
		t.Errorf("/healthz gave %d", status)
	}
}

func TestANodeIsNotReadyWhileAShardIsStalled(t *testing.T) {
	data, file := t.TempDir(), filepath.Join(t.TempDir(), "stall")
	must(t, os.WriteFile(file, nil, 0o600))
	t.Setenv(stallVariable, file)
	s := servertest.Start(t, data)
	bo := ask(t, s, botLogin(s), client.CreateCharacter("bot-bo"), client.Enter(1))
	awaitReadiness(t, s, http.StatusOK)

	go func() { _ = bo.Do(t.Context(), client.Smite("bot-bo")) }() // it is answered only after the stall
	awaitProblem(t, s, "a shard is stalled")
	command(t, data, "status", 0, "  stalled")
	must(t, os.Remove(file))
	awaitReadiness(t, s, http.StatusOK)
}

func TestANodeIsNotReadyWhileNATSRefusesIt(t *testing.T) {
	t.Parallel()
	r := newRealm(t, "")
	a := r.start("a")
	awaitReadiness(t, a.Server, http.StatusOK)

	must(t, r.bus.ReloadOptions(natsOptions("another token")))
	awaitProblem(t, a.Server, "the node is not connected to NATS")
	must(t, r.bus.ReloadOptions(natsOptions(password)))
	awaitReadiness(t, a.Server, http.StatusOK)
}
