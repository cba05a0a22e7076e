package main

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// unitSettings returns the settings of a systemd unit, by "Section.Key".
func unitSettings(t *testing.T, path string) map[string]string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	settings, section := map[string]string{}, ""
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			section = strings.Trim(line, "[]")
		} else if key, value, ok := strings.Cut(line, "="); ok && !strings.HasPrefix(line, "#") {
			settings[section+"."+key] = value
		}
	}
	return settings
}

// A Go panic exits with 2, as wrong usage does, so no status can be taken for final.
func TestSystemdRestartsTheServerAfterAnyExitAndNeverGivesUp(t *testing.T) {
	settings := unitSettings(t, "../../scripts/deploy/tickhold.service")
	for key, want := range map[string]string{
		"Service.Restart": "always", "Service.RestartPreventExitStatus": "", "Unit.StartLimitIntervalSec": "0",
	} {
		if settings[key] != want {
			t.Errorf("%s is %q, want %q", key, settings[key], want)
		}
	}
}

func TestSystemdDrainsANodeAndStopsItEvenIfThatFails(t *testing.T) {
	stop := unitSettings(t, "../../scripts/deploy/tickhold.service")["Service.ExecStop"]
	if !strings.HasPrefix(stop, "-") || !strings.Contains(stop, " drain ") {
		t.Errorf("ExecStop is %q", stop)
	}
}

func TestEveryComposeServiceComesBackAfterAReboot(t *testing.T) {
	text, err := os.ReadFile("../../scripts/deploy/compose.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var compose struct {
		Services map[string]struct{ Restart string }
	}
	if err := yaml.Unmarshal(text, &compose); err != nil || len(compose.Services) == 0 {
		t.Fatalf("it has %d services, %v", len(compose.Services), err)
	}
	for name, service := range compose.Services {
		if service.Restart != "unless-stopped" {
			t.Errorf("%s has the restart policy %q", name, service.Restart)
		}
	}
}
