package app_test

import (
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestAServersRecordingReplays(t *testing.T) {
	dir, data := servertest.Folder(t, worldtest.Files(chapel)), t.TempDir()
	s := servertest.Start(t, data, "--world", dir,
		"--set", "recording.enabled=true", "--set", "death.prevent_corpses=false")
	bo := ask(t, s, botLogin(s), client.CreateCharacter("bot-bo"), client.Enter(1))
	do(t, bo, client.Smite("*"), proto.State_SLAIN)
	s.Signal(syscall.SIGTERM)
	files, _ := filepath.Glob(filepath.Join(data, "recordings", "*-town-1-*.replay"))
	if len(files) != 1 {
		t.Fatalf("the recordings are %v", files)
	}

	contains(t, servertest.Run(t, "", "replay", "--world", dir, files[0]).Err, "steps of town", "did what was recorded")
	stopped := servertest.Run(t, "", "replay", "--world", dir, "--stop", "1", "--entity", "BOT-BO", files[0])
	contains(t, stopped.Out, `"Name": "bot-bo"`, `"State": "CALM"`)
	contains(t, servertest.Run(t, "", "replay", files[0]).Err, "step 1 needs the files of the world", "--world")
}
