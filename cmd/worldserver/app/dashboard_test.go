package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/admin"
)

// openDashboard does what the page does with a new link, and returns a client with its credential.
func openDashboard(t *testing.T, s *servertest.Server, data string, flags ...string) admin.Client {
	t.Helper()
	link := servertest.Run(t, "", append([]string{"admin", "--data", data, "dashboard"}, flags...)...).Out
	_, ticket, _ := strings.Cut(strings.TrimSpace(link), "#")
	page := admin.Client{Address: s.Admin}
	var answer json.RawMessage
	must(t, page.Call(t.Context(), http.MethodPost, "session", map[string]string{"ticket": ticket}, &answer))
	if strings.Contains(link+string(answer), s.AdminToken) {
		t.Fatalf("the admin token reaches the page: %s %s", link, answer)
	}
	must(t, json.Unmarshal(answer, &page))
	return page
}

func TestADashboardNeverGetsTheAdminToken(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := servertest.Start(t, data)
	command(t, data, "create-account ada", 0)
	page := openDashboard(t, s, data)
	post := func(path string, body any) string {
		return fmt.Sprint(page.Call(t.Context(), http.MethodPost, path, body, new(any)))
	}
	contains(t, post("announce", admin.Announcement{Text: "hello"}), "<nil>")
	contains(t, post("session", map[string]string{"ticket": page.Token}), "the link has expired")
	for _, path := range []string{"accounts", "accounts/ada/role", "accounts/ada/password"} {
		contains(t, post(path, admin.Account{Name: "boss", Role: "gm"}), "needs the admin token")
		command(t, data, "log 1", 0, "POST /api/"+path, "needs the admin token")
	}
	for _, path := range []string{"/metrics", "/debug/pprof/heap"} {
		if status, _ := get(t, "http://"+s.Admin+path, page.Token); status != http.StatusForbidden {
			t.Errorf("%s gave %d", path, status)
		}
	}

	command(t, data, "dashboard --for 25h", 2, "from 1s to 24h")
	page = openDashboard(t, s, data, "--for", "4s")
	eventually(t, "the session expires", func() bool {
		_, err := page.Status(t.Context())
		return strings.Contains(fmt.Sprint(err), "the link has expired")
	})
}
