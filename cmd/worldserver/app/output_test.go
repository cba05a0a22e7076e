//go:build unix

package app_test

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/world/worldtest"
)

// droppedLines reads the metric for one of the log's outputs.
func droppedLines(t *testing.T, s *servertest.Server, output string) int {
	t.Helper()
	_, metrics := get(t, "http://"+s.Admin+"/metrics", s.AdminToken)
	series := regexp.MustCompile(`tickhold_log_dropped_lines_total\{output="` + output + `"\} (\d+)`)
	match := series.FindStringSubmatch(metrics)
	if match == nil {
		t.Fatalf("no metric counts the lines that %s dropped", output)
	}
	lines, err := strconv.Atoi(match[1])
	must(t, err)
	return lines
}

// playAndStop has a character walk, which only the final save records, and checks that Ctrl-C keeps that.
func playAndStop(t *testing.T, s *servertest.Server, data, world string) {
	t.Helper()
	ada := ask(t, s, client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(1))
	must(t, ada.Do(t.Context(), client.Steer(1, 0)))
	must(t, ada.Await(t.Context(), func() bool {
		me := ada.View.Me()
		return me.Velocity.X == 0 && me.Position(0).Cell().X == 1
	}))
	if ended := s.Signal(syscall.SIGINT); ended.Status != 0 {
		t.Fatalf("Ctrl-C gave the status %d", ended.Status)
	}
	again := ask(t, servertest.Start(t, data, "--world", world), client.Login("ada", password), client.Enter(1))
	if left, back := ada.View.Me().Position(0), again.View.Me().Position(0); left != back {
		t.Errorf("it left at %v and came back at %v", left, back)
	}
}

const shortWalk = "-- town --\n..#"

func TestTheServerOutlivesTheReaderOfItsLog(t *testing.T) {
	t.Parallel()
	data, world := t.TempDir(), servertest.Folder(t, worldtest.Files(shortWalk))
	file := filepath.Join(t.TempDir(), "server.log")
	reader, writer := servertest.Pipe(t)
	s := servertest.StartWithOutput(t, writer, data, "--world", world, "--set", "log.file="+file)
	must(t, reader.Close())
	s.Reload()
	servertest.Eventually(t, "a line is dropped", func() bool { return droppedLines(t, s, "stderr") > 0 })
	playAndStop(t, s, data, world)

	text, err := os.ReadFile(file)
	must(t, err)
	contains(t, string(text), "stopped, with everyone saved", "broken pipe")
	if n := strings.Count(string(text), "cannot write the log"); n != 1 {
		t.Errorf("the file tells of the broken pipe %d times", n)
	}
}

func TestAStalledReaderHoldsUpNeitherPlayNorTheExit(t *testing.T) {
	t.Setenv(printingHooks, "1")
	data, world := t.TempDir(), servertest.Folder(t, worldtest.Files(shortWalk))
	_, writer := servertest.FullPipe(t)
	s := servertest.StartWithOutput(t, writer, data, "--world", world, "--set", "log.level=debug")
	playAndStop(t, s, data, world)
}

func TestWhatHooksPrintReachesItsOwnOutput(t *testing.T) {
	t.Setenv(printingHooks, "1")
	s := servertest.Start(t, t.TempDir(), "--world", servertest.Folder(t, worldtest.Files(shortWalk)))
	ask(t, s, client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(1))
	ended := s.Signal(syscall.SIGTERM)
	contains(t, ended.Err, "a hook on stderr\n", "a hook through package log\n")
	if strings.Contains(ended.Err, "a hook on stdout") {
		t.Errorf("standard error has:\n%s", ended.Err)
	}
}

func TestAServerThatCannotStartExitsThoughItsReaderHasStalled(t *testing.T) {
	t.Parallel()
	_, writer := servertest.FullPipe(t)
	if ended := servertest.Launch(t, writer, t.TempDir(), "--set", "shards.cuont=2").Wait(); ended.Status != 2 {
		t.Errorf("the status is %d", ended.Status)
	}
}

func TestAReaderThatResumesIsToldHowManyLinesItMissed(t *testing.T) {
	t.Parallel()
	// It prints until it is told to stop. One line of a script may print only 100 times in 10 s.
	script := `
local text, stopped = string.rep("\1", 1000), false
game.on("command", "stop", function() stopped = true end)
game.on("command", "flood", function() game.after(0, "flood") end)
game.on("timer", "flood", function()
  if stopped then return end
  game.after(0.1, "flood")
` + strings.Repeat("print(text)\n", 50) + "end)\n"
	data, world := t.TempDir(), servertest.Folder(t, worldtest.Files("-- flood.lua --"+script+shortWalk))
	reader, writer := servertest.FullPipe(t)
	s := servertest.StartWithOutput(t, writer, data, "--world", world, "--set", "log.format=json")
	ada := ask(t, s, client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(1))
	must(t, ada.Do(t.Context(), client.Say("/flood")))
	servertest.Eventually(t, "a line is dropped", func() bool { return droppedLines(t, s, "stderr") > 0 })
	must(t, ada.Do(t.Context(), client.Say("/stop")))
	dropped := droppedLines(t, s, "stderr")

	must(t, writer.Close())
	var entry struct {
		Level, Msg string
		Lines      int
	}
	lines := bufio.NewScanner(reader)
	for !strings.HasPrefix(entry.Msg, "dropped log lines") && lines.Scan() {
		_ = json.Unmarshal(lines.Bytes(), &entry) // the welcome is not JSON
	}
	if entry.Level != "warn" || entry.Lines != dropped {
		t.Errorf("the metric says %d, and the log %+v", dropped, entry)
	}
}
