package admin

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/admin/stafflog"
	"github.com/tickhold/tickhold/shard/store"
)

func TestTheLogIsToldInSentences(t *testing.T) {
	const bob = "POST /api/characters/Bob/"
	for _, c := range [][4]string{
		{bob + "ban", `{"for":"72h","reason":"spam"}`, "ok", "Banned Bob for 72h, with the reason “spam”."},
		{bob + "mute", "", "ok", "Muted Bob for good."},
		{bob + "ban", `{"for":"forever"}`, "ok", "Banned Bob for good."},
		{bob + "unban", "", "ok", "Unbanned Bob."},
		{bob + "give", `{"item":"gold"}`, "ok", "Gave Bob 1 gold."},
		{bob + "give", `{"item":"gold","count":1000000000000}`, "ok", "Gave Bob 1000000000000 gold."},
		{bob + "teleport", `{"map":"old town","x":0,"y":4}`, "ok", "Teleported Bob to old town 0 4."},
		{bob + "kill-target", "", "ok", "Killed the mob that Bob had selected."},
		{bob + "kick", "", "Bob is not online", "Tried to kick Bob: Bob is not online"},
		{"GET /api/characters/a/ban", "", "ok", "Looked up a/ban."},
		{"GET /api/who", "", "ok, but two is down", "Listed who is online, but two is down."},
		{"PUT /api/maps/town/shards", `{"count":3,"max":0,"capacity":9}`, "ok", "Resized town to count 3, capacity 9."},
		{"POST /api/maps/town/drain", `{"shard":2}`, "ok", "Drained shard 2 of town."},
		{"POST /api/undrain", `{"node":"two"}`, "ok", "Called off the drain of the node two."},
		{"PUT /api/residents", `{"count":0}`, "ok", "Set the residents to 0."},
		{"POST /api/accounts", `{"name":"eve","role":"gm"}`, "ok", "Created the account eve with the role gm."},
		{"POST /api/accounts/eve/password", "", "ok", "Reset the password of the account eve."},
		{"POST /api/reload", "", "bad\nworse", "Tried to reload the settings and the world: bad; worse"},
		{bob + "game/give", `[1]`, "ok", "Called the game's route give for Bob."},
		{"POST /api/tokens", `{"name":"shop","scopes":["give","read"]}`, "ok", "Made the token shop for give, read."},
		{"POST /api/later", `{"a":1}`, "ok", `Sent POST /api/later {"a":1}.`},
	} {
		if got := sentence(store.StaffAction{Request: c[0], Body: c[1], Outcome: c[2]}); got != c[3] {
			t.Errorf("%s %s is told as %q, want %q", c[0], c[1], got, c[3])
		}
	}
}

func TestEveryRouteThatIsLoggedHasASentence(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	routes, names, found := regexp.MustCompile(`[rR]oute\(\w+, "(.+?)"`), regexp.MustCompile(`\{\w+\}`), 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range routes.FindAllStringSubmatch(string(source), -1) {
			if strings.HasPrefix(match[1], "GET ") && !strings.Contains(match[1], "{name}") &&
				!strings.Contains(match[1], "{account}") {
				continue
			}
			found++
			request := names.ReplaceAllString(match[1], "*")
			if !slices.ContainsFunc(wordings, func(w wording) bool { return w.request == request }) {
				t.Errorf("%s: %s has no wording", file, match[1])
			}
		}
	}
	if found < len(wordings)-1 {
		t.Errorf("found only %d routes for %d wordings", found, len(wordings))
	}
}

// storedLog is a staff_log that is only read.
type storedLog struct {
	stafflog.Store
	rows []store.StaffAction
}

func (s storedLog) Latest(_ context.Context, count int) ([]store.StaffAction, error) {
	return s.rows[max(0, len(s.rows)-count):], nil
}

func TestTheLogsFilterSearchesBeyondTheRowsThatItReturns(t *testing.T) {
	rows := []store.StaffAction{
		{Actor: "eve", Via: "chat", Request: "POST /api/characters/Émile/ban", Outcome: "ok"},
		{Actor: "eve", Via: "chat", Request: "POST /api/characters/Bob/kick", Outcome: "ok"},
	}
	rows = append(rows, slices.Repeat([]store.StaffAction{{Request: "GET /api/who", Outcome: "ok"}}, 500)...)
	log, err := stafflog.Open(t.TempDir(), storedLog{rows: rows}, zap.NewNop())
	if err != nil {
		t.Fatal(err)
	}
	routes := newRouter(&Config{StaffLog: log})
	for query, want := range map[string]string{
		"count=1":                  "Listed who is online.",
		"count=1&filter=+":         "Listed who is online.",
		"filter=EVE":               "Banned Émile for good.Kicked Bob.",
		"count=1&filter=eve":       "Kicked Bob.",
		"filter=%C3%A9mile+banned": "Banned Émile for good.",
		"filter=bob+banned":        "",
	} {
		entries, err := routes.readStaffLog(httptest.NewRequest(http.MethodGet, "/api/log?"+query, nil), nothing{})
		got := ""
		for _, e := range entries {
			got += e.Text
		}
		if err != nil || got != want {
			t.Errorf("%s gave %q, %v; want %q", query, got, err, want)
		}
	}
}
