package app_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/manualtest"
	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/world/worldtest"
)

// codeOfTheAPIPage returns all of that page's code in a language.
func codeOfTheAPIPage(t *testing.T, language string) (code string) {
	page := manualtest.Read(t, "../../../docs/api.md")
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		code += block[1]
	}
	return code
}

// lossyProxy passes each request on to a server, and loses every other answer.
func lossyProxy(t *testing.T, to *atomic.Pointer[servertest.Server], lost func()) string {
	var count atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		shop := apiCaller{t, to.Load().Admin, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")}
		answer, err := shop.try(r.Header.Get("Idempotency-Key"), r.Method+" "+r.URL.Path+" "+string(body))
		if err != nil || count.Add(1)%2 == 1 {
			lost()
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(answer.status)
		fmt.Fprint(w, answer.body)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestTheManualsWebShop(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("the shop needs Node")
	}
	// The shop's site leaves its first report unanswered, so that a kill cuts that off.
	var seen atomic.Int32
	reports := make(chan string, 10)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/codes/SPRING" {
			fmt.Fprint(w, `{"gold": 50}`)
			return
		}
		body, _ := io.ReadAll(r.Body)
		reports <- r.URL.Path + " " + string(body) + " " + r.Header.Get("Idempotency-Key")
		if seen.Add(1) == 1 {
			<-r.Context().Done()
		}
	}))
	t.Cleanup(site.Close)
	lua := strings.ReplaceAll(codeOfTheAPIPage(t, "lua"), "https://example.com", site.URL)
	data, program := t.TempDir(), filepath.Join(t.TempDir(), "shop.mjs")
	must(t, os.WriteFile(program, []byte(codeOfTheAPIPage(t, "js")), 0o600))
	folder := servertest.Folder(t, worldtest.Files("-- items.toml --\n[bread]\n-- a.lua --\n"+lua+"-- town --\n.."))

	var server atomic.Pointer[servertest.Server]
	origins := fmt.Sprintf("http_requests.origins=[%q]", site.URL)
	start := func() { server.Store(servertest.Start(t, data, "--world", folder, "--set", origins)) }
	start()
	ask(t, server.Load(), client.Register("ada", password), client.CreateCharacter("Ada"))
	token := servertest.Run(t, "", "admin", "--data", data, "create-token", "shop", "give", "game:starter_pack").Out
	var killAtLoss atomic.Bool
	killed := make(chan struct{})
	api := lossyProxy(t, &server, func() {
		if killAtLoss.Swap(false) {
			server.Load().Signal(syscall.SIGKILL)
			close(killed)
		}
	})
	buy := func(order, want string) {
		shop := exec.CommandContext(t.Context(), "node", append([]string{program}, strings.Fields(order)...)...)
		shop.Env = append(os.Environ(), "TICKHOLD_API="+api, "TICKHOLD_TOKEN="+strings.TrimSpace(token))
		if out, err := shop.CombinedOutput(); string(out) != want+"\n" {
			t.Errorf("the order %s gave %s, %v; want %s", order, out, err, want)
		}
	}
	killAtLoss.Store(true)
	bought := make(chan struct{})
	go func() {
		defer close(bought)
		buy("1 Ada gold", "done")
	}()
	select {
	case <-killed:
		start()
		<-bought
	case <-bought:
		t.Fatal("the shop has ended before the server was killed")
	}
	buy("2 Ada starter_pack", "waiting")
	buy("3 Nobody gold", "refund")

	ask(t, server.Load(), client.Login("ada", password), client.Enter(1))
	report := func() string {
		eventually(t, "the game reports the pack", func() bool { return len(reports) > 0 })
		return <-reports
	}
	first := report()
	server.Load().Signal(syscall.SIGKILL)
	start()
	if again := report(); again != first || !strings.HasPrefix(first, `/handed-over {"order":"2"} `) {
		t.Errorf("the shop was told %s, and then %s", first, again)
	}
	ada := ask(t, server.Load(), client.Login("ada", password), client.Enter(1))
	until(t, ada, "she has both orders", func() bool { return ada.View.Bag.GetGold() == 600 })
	buy("1 Ada gold", "done")
	buy("2 Ada starter_pack", "done")
	buy("4 Ada starter_pack", "refund")

	must(t, ada.Do(t.Context(), client.Say("/redeem SPRING")))
	operatorOf(t, server.Load()).expect("", `POST /api/game/motd {"text": "Hello"}`, 200, "")
	operatorOf(t, server.Load()).expect("", "GET /api/game/motd", 200, `{"was":"Hello"}`)
	operatorOf(t, server.Load()).expect("", "POST /api/game/motd", 400, `{"error":"send `)
	awaitSQL(t, data, "SELECT item, SUM(count), (SELECT COUNT(*) FROM http_requests) FROM ledger GROUP BY item",
		"bread\t3\t0\ngold\t650\t0\n")
}
