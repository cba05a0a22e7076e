//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/net/admin"
)

func TestReportFilesAreWrittenEvenIfTheOutputFails(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) { // as under nohup. A child inherits that, but not a handler.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	t.Parallel()
	for name, test := range map[string]struct {
		stalled bool
		signal  os.Signal
	}{
		"Ctrl-C has ended the reader": {false, syscall.SIGINT},
		"the terminal is closed":      {false, syscall.SIGHUP},
		"the reader has stalled":      {true, syscall.SIGINT},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data, s := serve(t, burrows)
			jsonFile, htmlFile := filepath.Join(data, "report.json"), filepath.Join(data, "report.html")
			self, err := os.Executable()
			if err != nil {
				t.Fatal(err)
			}
			reader, writer := servertest.FullPipe(t)
			cmd := exec.CommandContext(t.Context(), self, "run", "--data", data, "--bots", "3", "--duration", "1h",
				"--json", jsonFile, "--html", htmlFile)
			cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), asWorldbot+"=1"), writer, writer
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			if !test.stalled {
				_ = reader.Close()
			}
			awaitStatus(t, s, func(s admin.Status) bool { return s.Online == 3 })
			_ = cmd.Process.Signal(test.signal)

			var report load.Report
			servertest.Eventually(t, "both reports are whole", func() bool {
				text, _ := os.ReadFile(jsonFile)
				page, _ := os.ReadFile(htmlFile)
				return json.Unmarshal(text, &report) == nil && strings.Contains(string(page), "</html>")
			})
			_ = reader.Close()
			// A signal before a bot has seen its arrival fails the verdict, so only a death by signal counts.
			_ = cmd.Wait()
			if !cmd.ProcessState.Exited() || report.Bots.Requested != 3 {
				t.Errorf("it ended with %v, and reported %+v", cmd.ProcessState, report.Bots)
			}
		})
	}
}
