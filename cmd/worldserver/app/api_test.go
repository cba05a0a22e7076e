package app_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/shard/store/pgtest"
	"github.com/tickhold/tickhold/world/worldtest"
)

const marketTown = `-- world.toml --
[economy]
bag_slots = 1
[leaderboard.kills]
-- items.toml --
[potion]
stack = 5
-- a.lua --
game.on("route", "count", function(e)
  game.realm_add("calls", 1)
  return { status = e.body and e.body.status, body = { caller = e.caller } }
end)
-- town --
..
-- cave --
..`

// apiAnswer is all that a caller sees of one.
type apiAnswer struct {
	status int
	body   string
	repeat bool
}

// apiCaller sends requests with a token. Its methods may be called from any goroutine.
type apiCaller struct {
	t       *testing.T
	address string
	token   string
}

func operatorOf(t *testing.T, s *servertest.Server) apiCaller {
	return apiCaller{t, s.Admin, s.AdminToken}
}

// try takes a request such as "POST /api/announce {...}".
func (c apiCaller) try(key, request string) (apiAnswer, error) {
	parts := append(strings.SplitN(request, " ", 3), "")
	method, url := parts[0], "http://"+c.address+parts[1]
	r, err := http.NewRequestWithContext(c.t.Context(), method, url, strings.NewReader(parts[2]))
	if err != nil {
		return apiAnswer{}, err
	}
	r.Header.Set("Authorization", "Bearer "+c.token)
	if key != "" {
		r.Header.Set("Idempotency-Key", key)
	}
	r.Close = true
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return apiAnswer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return apiAnswer{response.StatusCode, string(body), response.Header.Get("Idempotent-Replayed") != ""}, err
}

func (c apiCaller) expect(key, request string, status int, part string) apiAnswer {
	c.t.Helper()
	got, err := c.try(key, request)
	if err != nil || got.status != status || !strings.Contains(got.body, part) {
		c.t.Errorf("%s gave %+v, %v; want %d with %q", request, got, err, status, part)
	}
	return got
}

func (c apiCaller) expectRepeat(key, request string, first apiAnswer) {
	c.t.Helper()
	if again := c.expect(key, request, first.status, first.body); !again.repeat {
		c.t.Errorf("%s was not taken for a repeat", request)
	}
}

func (c apiCaller) withNewToken(name string, scopes ...string) apiCaller {
	body, _ := json.Marshal(admin.TokenRequest{Name: name, Scopes: scopes})
	var made admin.Token
	must(c.t, json.Unmarshal([]byte(c.expect("", "POST /api/tokens "+string(body), 200, name).body), &made))
	c.token = made.Token
	return c
}

// raceRepeats sends one request many times at once. All must get the same answer, and all but one as a repeat.
func raceRepeats(t *testing.T, key, request string, callers ...apiCaller) apiAnswer {
	t.Helper()
	var (
		answers [8]apiAnswer
		racing  sync.WaitGroup
		firsts  int
	)
	for i := range answers {
		racing.Go(func() { answers[i] = callers[i%len(callers)].expect(key, request, 200, "") })
	}
	racing.Wait()
	for _, answer := range answers {
		if !answer.repeat {
			firsts++
		}
		if answer.body != answers[0].body {
			t.Errorf("%s gave both %s and %s", request, answers[0].body, answer.body)
		}
	}
	if firsts != 1 {
		t.Errorf("%s had %d first answers", request, firsts)
	}
	return answers[0]
}

const giveGold = `POST /api/characters/Ada/give {"item": "gold", "count": 7}`

func TestATokenDoesOnlyWhatItsScopesAllow(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := servertest.Start(t, data, "--world", servertest.Folder(t, worldtest.Files(marketTown)))
	ask(t, s, client.Register("ada", password), client.CreateCharacter("Ada"))
	operator := operatorOf(t, s)
	made := servertest.Run(t, "", "admin", "--data", data, "create-token", "shop", "give", "game:Count")
	shop := apiCaller{t, s.Admin, strings.TrimSpace(made.Out)}
	shop.expect("", giveGold, 200, `"waiting":true`)
	shop.expect("", giveGold, 200, `"level":0`)
	operator.withNewToken("helpdesk", "give", "read").expect("", giveGold, 200, `"level":1`)
	shop.expect("", "GET /api/game/count", 200, `{"caller":"shop"}`)
	shop.expect("", "POST /api/game/other", 403, "game:other")

	var description struct{ Paths map[string]map[string]any }
	must(t, json.Unmarshal([]byte(shop.expect("", "GET /api/openapi.json", 200, "").body), &description))
	for path, methods := range description.Paths {
		for method := range methods {
			if !regexp.MustCompile(`/give$|/mail$|openapi`).MatchString(path) {
				path := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "Ada")
				shop.expect("", strings.ToUpper(method)+" "+path, 403, "this needs")
			}
		}
	}
	shop.expect("", "GET /debug/pprof/", 403, "the admin token")
	operator.withNewToken("graphs", "metrics").expect("", "GET /metrics", 200, "tickhold_")
	operator.expect("", `POST /api/tokens {"name": "shop", "scopes": ["read"]}`, 409, "already")
	operator.expect("", `POST /api/tokens {"name": "admin", "scopes": ["read"]}`, 400, "name")
	operator.expect("", `POST /api/tokens {"name": "a", "scopes": ["giev"]}`, 400, "did you mean")
	operator.expect("", `POST /api/tokens {"name": "a"}`, 400, "one or more")
	operator.expect("", "GET /api/tokens", 200, `{"name":"shop","scopes":["game:count","give"],"made":`)

	_, ticket, _ := strings.Cut(admin.Link("", s.AdminToken, admin.DefaultLinkLife), "#")
	var session struct{ Token string }
	opened := operator.expect("", fmt.Sprintf(`POST /api/session {"ticket": %q}`, ticket), 200, "")
	must(t, json.Unmarshal([]byte(opened.body), &session))
	apiCaller{t, s.Admin, session.Token}.expect("", `POST /api/tokens {"name": "a", "scopes": ["read"]}`, 403, "session")

	operator.expect("", `POST /api/accounts {"name": "shop"}`, 200, "")
	operator.expect("", "POST /api/accounts/shop/delete", 200, "alias")
	awaitSQL(t, data, "SELECT COUNT(*) FROM accounts WHERE name = 'shop'", "0\n")
	awaitSQL(t, data, `SELECT actor, via, outcome = 'ok' FROM staff_log WHERE request LIKE '%/give' OR request LIKE '%/ban'
		ORDER BY id`, "token:shop\ttoken\t1\ntoken:shop\ttoken\t1\ntoken:helpdesk\ttoken\t1\ntoken:shop\ttoken\t0\n")
	awaitSQL(t, data, `SELECT actor FROM staff_log WHERE request = 'GET /api/status'`, "token:shop\n")
	operator.expect("", "POST /api/tokens/shop/revoke", 200, "shop")
	shop.expect("", giveGold, 401, "revoked")
	operator.expect("", "POST /api/tokens/shop/revoke", 404, "no token")
}

func TestARepeatGetsTheFirstAnswer(t *testing.T) {
	t.Parallel()
	data, folder := t.TempDir(), servertest.Folder(t, worldtest.Files(marketTown))
	s := servertest.Start(t, data, "--world", folder)
	ada := ask(t, s, client.Register("ada", password), client.CreateCharacter("Ada"), client.Enter(1))
	until(t, ada, "she is in the world", func() bool { return ada.View.Bag != nil })
	operator := operatorOf(t, s)
	const (
		potions          = `POST /api/characters/Ada/give {"item": "potion", "count": 5}`
		account          = `POST /api/accounts {"name": "eve"}`
		counted, refused = "POST /api/game/count", `POST /api/game/count {"status":402}`
	)
	first := map[string]apiAnswer{
		giveGold: raceRepeats(t, giveGold, giveGold, operator),
		account:  raceRepeats(t, account, account, operator),
		counted:  raceRepeats(t, counted, counted, operator),
		refused:  operator.expect(refused, refused, 402, "admin"),
	}
	const toNobody = `POST /api/characters/Bob/give {"item": "gold"}`
	first[toNobody] = operator.expect(toNobody, toNobody, 404, "no character")
	ask(t, s, client.Register("bob", password), client.CreateCharacter("Bob"))

	operator.expect("", potions, 200, `"online":true`)
	operator.expect("", potions, 409, "Ada has no room for that")
	operator.expect("potions", potions, 200, `"waiting":true`)
	operator.expect("heap", `POST /api/characters/Ada/give {"item": "potion", "count": 6}`, 409, "even in an empty bag")
	operator.expect(giveGold, potions, 422, "another request")
	operator.expect(giveGold, "POST /api/characters/Ada/kick", 422, "another request")
	operator.expect(strings.Repeat("k", 201), giveGold, 400, "Idempotency-Key")
	operator.expectRepeat(giveGold, `POST /api/characters/Ada/give {"count":7,"item":"gold"}`, first[giveGold])
	operator.withNewToken("shop", "give").expect(giveGold, giveGold, 200, "")

	s.Signal(syscall.SIGKILL)
	operator = operatorOf(t, servertest.Start(t, data, "--world", folder, "--set", "idempotency.max_keys=7"))
	for request, answer := range first {
		operator.expectRepeat(request, request, answer)
	}
	operator.expect("one more", giveGold, 429, "idempotency.max_keys")
	operator.expect("", "GET /api/game/count", 200, "admin")
	awaitSQL(t, data, "SELECT SUM(gold), (SELECT value FROM shared_values), (SELECT COUNT(*) FROM admin_requests) "+
		"FROM characters", "14\t1\t8\n")
	const deletion = "POST /api/accounts/bob/delete"
	operator = operator.withNewToken("privacy", "accounts")
	operator.expectRepeat("1", deletion, operator.expect("1", deletion, 200, "alias"))
	awaitSQL(t, data, "SELECT COUNT(*) FROM staff_log WHERE request LIKE '%/deleted#%/delete'", "2\n")
	var eve admin.Account
	must(t, json.Unmarshal([]byte(first[account].body), &eve))
	if rows := servertest.Run(t, "", "sql", "--data", data, "SELECT * FROM admin_requests"); rows.Status != 0 ||
		strings.Contains(rows.Out, eve.Password) {
		t.Errorf("the table has the password: %+v", rows)
	}
}

// Each kill comes after one more answer, while other requests are at any point of their way.
func TestGiftsOutlastKillsAndArePaidOnce(t *testing.T) {
	t.Parallel()
	const orders, kills = 12, 4
	data, folder := t.TempDir(), servertest.Folder(t, worldtest.Files(marketTown))
	for life := range kills + 1 {
		s := servertest.Start(t, data, "--world", folder)
		if life == 0 {
			ask(t, s, client.Register("ada", password), client.CreateCharacter("Ada"))
		}
		ask(t, s, client.Login("ada", password), client.Enter(1))
		var sending sync.WaitGroup
		ended := make(chan struct{}, orders*(kills+1))
		for order := range orders * (life + 1) {
			sending.Go(func() {
				key := fmt.Sprint("order-", order)
				if life == kills {
					operatorOf(t, s).expect(key, giveGold, 200, "")
				} else if answer, _ := operatorOf(t, s).try(key, giveGold); !answer.repeat {
					ended <- struct{}{}
				}
			})
		}
		if life < kills {
			for range life + 1 {
				<-ended
			}
			s.Signal(syscall.SIGKILL)
		}
		sending.Wait()
	}
	awaitSQL(t, data, "SELECT gold, (SELECT COUNT(*) FROM deliveries) + (SELECT COUNT(*) FROM operations) FROM characters",
		fmt.Sprintf("%d\t0\n", 7*orders*(kills+1)))
	if audit := servertest.Run(t, "", "audit", "--data", data); audit.Status != 0 {
		t.Errorf("the audit gave %+v", audit)
	}
}

func TestNodesShareTokensAndKeys(t *testing.T) {
	t.Parallel()
	r := newRealm(t, "cluster.pins = { town = 'a', cave = 'b' }")
	r.world = servertest.Folder(t, worldtest.Files(marketTown))
	a, b := r.start("a"), r.start("b")
	awaitShards(t, "cave@b town@a", a, b)
	ask(t, a.Server, client.Register("ada", password), client.CreateCharacter("Ada"), client.Enter(1))
	atA := operatorOf(t, a.Server).withNewToken("shop", "give", "game", "moderate")
	atB := apiCaller{t, b.Admin, atA.token}
	raceRepeats(t, "1", giveGold, atA, atB)
	raceRepeats(t, "2", "POST /api/game/count", atA, atB)
	raceRepeats(t, "3", "POST /api/characters/Ada/game/count", atA, atB)
	raceRepeats(t, "4", `POST /api/characters/Ada/mute {"for": "1h"}`, atA, atB)
	awaitSQL(t, a.data, "SELECT gold, value FROM character_db.characters, character_db.shared_values", "7\t2\n")
	operatorOf(t, a.Server).expect("", "POST /api/tokens/shop/revoke", 200, "")
	atB.expect("1", giveGold, 401, "revoked")
}

func TestAnswersAreAsOpenAPIDescribesThem(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, t.TempDir(), "--world", servertest.Folder(t, worldtest.Files(marketTown)))
	ada := ask(t, s, client.Register("ada", password), client.CreateCharacter("Ada"), client.Enter(1))
	until(t, ada, "she is in the world", func() bool { return ada.View.Bag != nil })
	operator := operatorOf(t, s).withNewToken("all", admin.Scopes()...)
	type content struct {
		Content map[string]struct{ Schema *jsonschema.Schema }
	}
	var description struct {
		Paths map[string]map[string]struct {
			RequestBody content
			Responses   map[string]content
		}
	}
	must(t, json.Unmarshal([]byte(operator.expect("", "GET /api/openapi.json", 200, "").body), &description))
	validate := func(request string, of content, text string) {
		var value any
		must(t, json.Unmarshal([]byte(text), &value))
		schema, err := of.Content["application/json"].Schema.Resolve(nil)
		must(t, err)
		if err := schema.Validate(value); err != nil {
			t.Errorf("%s: %v", request, err)
		}
	}
	fill := strings.NewReplacer("{name}", "Ada", "{map}", "town", "{shard}", "1", "{route}", "count",
		"{account}", "ada", "{board}", "kills")
	bodies := map[string]string{
		"give": `{"item": "potion"}`, "teleport": `{"map": "town", "x": 1, "y": 0}`, "mute": `{"for": "1h"}`,
		"announce": `{"text": "Hi"}`, "accounts": `{"name": "eve"}`, "role": `{"role": "gm"}`,
		"shards": `{"capacity": 9}`, "residents": `{"count": 0}`, "unban": "", "reload": "",
	}
	for path, methods := range description.Paths {
		for method, operation := range methods {
			request := strings.ToUpper(method) + " " + fill.Replace(path)
			body, known := bodies[path[strings.LastIndex(path, "/")+1:]]
			if path == "/metrics" || path == "/api/tokens" || method != "get" && !known {
				continue
			}
			if method != "get" && body != "" {
				validate(request, operation.RequestBody, body)
				request += " " + body
			}
			validate(request, operation.Responses["200"], operator.expect("", request, 200, "").body)
		}
	}
}

func TestTokensKeysAndGiftsOutlastABackupAndAMigration(t *testing.T) {
	t.Parallel()
	data, restored, folder := t.TempDir(), t.TempDir(), servertest.Folder(t, worldtest.Files(marketTown))
	s := servertest.Start(t, data, "--world", folder)
	ask(t, s, client.Register("ada", password), client.CreateCharacter("Ada"))
	shop := operatorOf(t, s).withNewToken("shop", "give")
	first := shop.expect("1", giveGold, 200, `"waiting":true`)
	database := pgtest.URL(t)
	for _, args := range [][]string{
		{"backup", "--data", data, filepath.Join(restored, "realm.db")},
		{"migrate", "--data", restored, "--database", database},
	} {
		if got := servertest.Run(t, "", args...); got.Status != 0 {
			t.Fatalf("%s gave %+v", args[0], got)
		}
	}
	s = servertest.Start(t, restored, "--world", folder, "--set", "database.url="+database)
	shop.address = s.Admin
	shop.expectRepeat("1", giveGold, first)
	shop.expect("2", giveGold, 200, "")
	ada := ask(t, s, client.Login("ada", password), client.Enter(1))
	until(t, ada, "she has both gifts", func() bool { return ada.View.Bag.GetGold() == 14 })
}

func TestARequestThatWasCutOffIsNotTriedAgain(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := servertest.Start(t, data)
	const announce = `POST /api/announce {"text": "Hello"}`
	operatorOf(t, s).expect("1", announce, 200, "Hello")
	s.Signal(syscall.SIGTERM)
	db, err := sql.Open("sqlite", filepath.Join(data, "realm.db"))
	must(t, err)
	_, err = db.ExecContext(t.Context(), "UPDATE admin_requests SET answer = ''") // as a kill before its end leaves it
	must(t, errors.Join(err, db.Close()))
	operatorOf(t, servertest.Start(t, data)).expect("1", announce, 500, "was cut off")
}

func TestACallThatWaitsOutlastsItsOutcome(t *testing.T) {
	t.Parallel()
	data, folder := t.TempDir(), servertest.Folder(t, worldtest.Files(marketTown))
	s := servertest.Start(t, data, "--world", folder)
	ask(t, s, client.Register("ada", password), client.CreateCharacter("Ada"))
	const call = "POST /api/characters/Ada/game/count"
	operatorOf(t, s).expect("1", call, 202, "waiting")
	s.Signal(syscall.SIGTERM)
	db, err := sql.Open("sqlite", filepath.Join(data, "realm.db"))
	must(t, err)
	_, err = db.ExecContext(t.Context(), "DELETE FROM outcomes") // as many later requests do
	must(t, errors.Join(err, db.Close()))
	s = servertest.Start(t, data, "--world", folder)
	operatorOf(t, s).expect("1", call, 202, "waiting")
	ask(t, s, client.Login("ada", password), client.Enter(1))
	awaitSQL(t, data, "SELECT COUNT(*) FROM admin_requests WHERE route_answer <> ''", "1\n")
	operatorOf(t, s).expect("1", call, 200, "admin")
}

func TestNodesMakeARequestOnceAndOnlyToAListedOrigin(t *testing.T) {
	t.Parallel()
	var made atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { made.Add(1) }))
	t.Cleanup(site.Close)
	r := newRealm(t, "cluster.pins = { town = 'a', cave = 'b' }")
	r.world = servertest.Folder(t, worldtest.Files(`-- a.lua --
game.on("route", "fetch", function(e)
  for i = 1, 10 do game.http_request({ url = e.body }, { event = "fetched" }) end
end)
game.on("http_response", "fetched", function(e) game.realm_add(e.failure or "ok", 1) end)
-- town --
..
-- cave --
..`))
	a, b := r.start("a"), r.start("b")
	awaitShards(t, "cave@b town@a", a, b)
	const tally = "SELECT name, value FROM character_db.shared_values ORDER BY name"
	operator, fetch := operatorOf(t, b.Server), fmt.Sprintf("POST /api/game/fetch %q", site.URL)
	operator.expect("", fetch, 200, "")
	awaitSQL(t, a.data, tally, "origin_not_allowed\t10\n")

	settings, err := os.ReadFile(r.config)
	must(t, err)
	must(t, os.WriteFile(r.config, fmt.Appendf(settings, "http_requests.origins = [%q]\n", site.URL), 0o600))
	operator.expect("", "POST /api/reload", 200, "http_requests.origins")
	operator.expect("", fetch, 200, "")
	awaitSQL(t, a.data, tally, "ok\t10\norigin_not_allowed\t10\n")
	if made.Load() != 10 {
		t.Errorf("the site had %d requests", made.Load())
	}
}
