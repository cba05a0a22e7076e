package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
)

func TestTuneRefusesARealmWherePeoplePlay(t *testing.T) {
	t.Parallel()
	data, s := serve(t, burrows, "--set", "residents.count=2")
	conn, err := client.Dial(t.Context(), s.Listen, new(client.Maps))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	request := func(m *proto.ClientMessage) {
		if err := conn.Request(t.Context(), m); err != nil {
			t.Fatal(err)
		}
	}
	request(client.Register("ada", "correct horse"))
	request(client.CreateCharacter("ada"))
	request(client.Enter(conn.Account.Characters[0].Id))
	servertest.Eventually(t, "the residents are in", func() bool {
		status, err := admin.Client{Address: s.Admin, Token: s.AdminToken}.Status(t.Context())
		return err == nil && status.Online == 3
	})

	args := []string{"tune", "--data", data, "--bots", "2", "--max-bots", "2", "--counts", "1", "--step", "2s"}
	var out, said strings.Builder
	status := cli.Run(t.Context(), command(), args, cli.Streams{Out: &out, Err: &said})
	if status != 1 || out.Len() > 0 || !strings.Contains(said.String(), "(1 online)") {
		t.Errorf("the status is %d, after:\n%s%s", status, &out, &said)
	}
}

// tuneQuickly runs one short trial with each count, which holds unless a bot is lost.
func tuneQuickly(ctx context.Context, data string, args ...string) (status int, said string) {
	var out, errs strings.Builder
	args = append([]string{
		"tune", "--data", data, "--bots", "4", "--max-bots", "4", "--counts", "2", "--step", "2s", "--repeats", "1",
		"--threshold", "command p99 under 1m",
	}, args...)
	status = cli.Run(ctx, command(), args, cli.Streams{Out: &out, Err: &errs})
	return status, out.String() + errs.String()
}

func TestInitARunTuneAndAReloadNeedNoEditing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mygame")
	in := func(name string) string { return filepath.Join(dir, name) }
	data, config := in("data"), in("worldserver.toml")
	worldserver(t, "init", dir)
	original, _ := os.ReadFile(config)
	s := servertest.Start(t, data, "--config", config)
	if got := worldbot(t, "--data", data, "--bots", "4", "--duration", "1s"); got.Bots.Online != 4 || got.status == 1 {
		t.Fatalf("the run gave %+v", got)
	}
	tuneInto := func(file string) string {
		t.Helper()
		for attempt := 1; ; attempt++ {
			status, said := tuneQuickly(t.Context(), data, "--write", in(file), "--html", in("tuning.html"))
			if status == 0 {
				return said
			} else if attempt == 10 || !strings.Contains(said, "worldbot itself") { // a busy machine spoils a trial
				t.Fatalf("tune gave %d: %s", status, said)
			}
		}
	}

	if said := tuneInto("tuned.toml"); !strings.Contains(said, "The server reads that file") {
		t.Errorf("tune said: %s", said)
	}
	reloaded := worldserver(t, "admin", "--data", data, "reload")
	size, err := s.AdminClient().Size(t.Context(), "village")
	if size != (roster.Size{Count: 2, Max: 16, Capacity: 300}) || strings.Contains(reloaded, "world's files") {
		t.Errorf("the settings are %+v, %v, after: %s", size, err, reloaded)
	}
	worldserver(t, "check", "--strict", dir)

	said := tuneInto("other.toml")
	if !strings.Contains(said, "does not read that file") || !strings.Contains(said, `include = ["other.toml"]`) {
		t.Errorf("tune said: %s", said)
	}
	_, printed, _ := strings.Cut(said, "the settings for that:\n\n")
	printed, _, _ = strings.Cut(printed, "\nThey are written")
	plain := strings.Replace(string(original), "tuned.toml", "empty.toml", 1)
	for name, text := range map[string]string{"empty.toml": "", "pasted.toml": plain + printed, "plain.toml": plain} {
		if err := os.WriteFile(in(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, files := range [][]string{
		{"--config", in("pasted.toml")}, {"--config", in("plain.toml"), "--config", in("other.toml")},
	} {
		got := worldserver(t, append([]string{"config"}, files...)...)
		if !strings.Contains(got, "village]\ncount = 2") {
			t.Errorf("with %v the settings are:\n%s", files, got)
		}
	}

	for _, args := range [][]string{{"--write", config}, {"--write", in("tuned.toml"), "--json", in("tuned.toml")}} {
		if status, said := tuneQuickly(t.Context(), data, args...); status != 2 || strings.Contains(said, "SHARDS") {
			t.Errorf("%v gave %d: %s", args, status, said)
		}
	}
	if now, _ := os.ReadFile(config); string(now) != string(original) {
		t.Errorf("the config has become:\n%s", now)
	}
}

func TestASearchThatIsCutShortWritesNoSettings(t *testing.T) {
	t.Parallel()
	data, s := serve(t, burrows)
	ctx, cancel := context.WithCancel(t.Context())
	file, done := filepath.Join(data, "tuned.toml"), make(chan string)
	go func() {
		status, said := tuneQuickly(ctx, data, "--counts", "3", "--step", "3s", "--write", file)
		done <- fmt.Sprint(status, " ", said)
	}()
	servertest.Eventually(t, "the first count has been tried", func() bool {
		town, _ := s.AdminClient().Size(t.Context(), "town")
		cave, _ := s.AdminClient().Size(t.Context(), "cave")
		return max(town.Count, cave.Count) == 3
	})
	cancel()
	said := <-done
	if _, err := os.Stat(file); err == nil || said[0] != '1' || !strings.Contains(said, "as the search was cut short") {
		t.Errorf("tune gave %s", said)
	}
}

func TestTuneStopsIfTheBotsDoNothingThatAThresholdMeasures(t *testing.T) {
	t.Parallel()
	data, _ := serve(t, burrows)
	status, said := tuneQuickly(t.Context(), data, "--scenario", "idle")
	if status != 1 || !strings.Contains(said, `did nothing that the threshold "command p99 under 1m" measures`) {
		t.Errorf("the status is %d, after:\n%s", status, said)
	}
}
