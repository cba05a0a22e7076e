package app_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/cmd/worldserver/app"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/admission"
	"github.com/tickhold/tickhold/world/worldtest"
)

const newPassword = "battery staple"

func testChecks() []app.Option {
	return []app.Option{
		app.WithLoginCheck(func(l admission.Login) error {
			switch l.Account {
			case "go-refuses":
				return admission.Refusal("Go says no to " + l.Address.String())
			case "go-panics":
				panic("a check in Go")
			}
			return nil
		}),
		app.WithNameCheck(func(n admission.Name) error {
			if n.Key() == "go-dislikes" {
				return admission.Refusal("Go dislikes that " + n.Kind)
			}
			return nil
		}),
	}
}

func scriptedWorld(t *testing.T, sketch, script string) string {
	files := worldtest.Files(sketch)
	files["scripts/main.lua"] = &fstest.MapFile{Data: []byte(script)}
	return servertest.Folder(t, files)
}

func isRefused(t *testing.T, conn *client.Conn, request *proto.ClientMessage, want string) {
	t.Helper()
	contains(t, fmt.Sprint(conn.Request(t.Context(), request)), want)
}

func TestAGuestRegistersAndChangesItsPassword(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := servertest.Start(t, data, "--world", servertest.Folder(t, worldtest.Files(twoMaps)))
	ask(t, s, client.Register("taken", password))
	guest := ask(t, s, client.Guest(""))
	key, character := guest.Account.GuestKey, guest.Account.Characters[0].Id
	elsewhere := ask(t, s, client.Guest(key), client.Enter(character))
	isRefused(t, guest, client.ChangePassword("", password), "the account has no password")
	isRefused(t, guest, client.RegisterGuest("Tаken", password), "bad_name")
	isRefused(t, guest, client.RegisterGuest("TAKEN", password), "name_taken")
	isRefused(t, guest, client.RegisterGuest("ada", "short"), "bad_password")
	must(t, guest.Request(t.Context(), client.RegisterGuest("ada", password)))
	if a := guest.Account; a.Name != "ada" || a.Guest || !a.HasPassword || a.Characters[0].Id != character {
		t.Errorf("the account is %v", a)
	}
	contains(t, lastWord(t, elsewhere), "logged_out")
	isRefused(t, ask(t, s), client.Resume(elsewhere.Token), "session_over")
	isRefused(t, ask(t, s), client.Guest(key), "bad_credentials")
	isRefused(t, ask(t, s), client.Register("Ada", password), "name_taken")
	isRefused(t, guest, client.RegisterGuest("eve", password), "not a guest's")

	oldKey := guest.Account.LoginKey
	elsewhere = ask(t, s, client.LoginByKey(oldKey), client.Enter(character))
	isRefused(t, guest, client.ChangePassword(newPassword, newPassword), "the password is wrong")
	must(t, guest.Request(t.Context(), client.ChangePassword(password, newPassword)))
	contains(t, lastWord(t, elsewhere), "logged_out")
	isRefused(t, ask(t, s), client.LoginByKey(oldKey), "bad_credentials")
	isRefused(t, ask(t, s), client.Login("ada", password), "bad_credentials")
	must(t, guest.Request(t.Context(), client.Enter(character)))
	elsewhere = ask(t, s, client.LoginByKey(guest.Account.LoginKey))
	command(t, data, "log-out ada", 0, "logged out everywhere")
	contains(t, lastWord(t, elsewhere)+lastWord(t, guest), "logged_out")

	guesser := ask(t, s, client.Login("ada", newPassword))
	for range 8 { // Two wrong passwords have been tried already.
		isRefused(t, guesser, client.ChangePassword(password, password), "bad_credentials")
	}
	contains(t, fmt.Sprint(guesser.DeleteAccount(t.Context(), newPassword)), "too_many_attempts")
	isRefused(t, ask(t, s), client.LoginByJWT("a.b.c"), "this server takes no JWTs")
}

func TestLoggingOutReachesEveryNodeEvenWithoutNATS(t *testing.T) {
	r, a, b := acrossBorder(t, pinned)
	awaitShards(t, "cave@b town@a", a, b)
	playing := ask(t, a.Server, client.Register("ada", password), client.CreateCharacter("Ada"))
	key := ask(t, b.Server, client.Login("ada", password)).Account.LoginKey
	must(t, playing.Request(t.Context(), client.Enter(1)))
	must(t, ask(t, b.Server, client.LoginByKey(key)).LogOutEverywhere(t.Context()))
	contains(t, lastWord(t, playing), "logged_out")
	for _, m := range []member{a, b} {
		isRefused(t, ask(t, m.Server), client.Resume(playing.Token), "session_over")
		isRefused(t, ask(t, m.Server), client.LoginByKey(key), "bad_credentials")
	}

	playing = ask(t, a.Server, client.Login("ada", password), client.Enter(1))
	r.bus.Shutdown()
	must(t, ask(t, b.Server, client.Login("ada", password)).LogOutEverywhere(t.Context()))
	contains(t, lastWord(t, playing), "logged_out")
}

// provider is an OpenID provider on loopback.
type provider struct {
	*httptest.Server
	t   *testing.T
	key atomic.Pointer[rsa.PrivateKey]
}

func startProvider(t *testing.T) *provider {
	p := &provider{t: t}
	p.rotate()
	routes := http.NewServeMux()
	routes.HandleFunc("/.well-known/openid-configuration", func(w http.ResponseWriter, r *http.Request) {
		site := "http://" + r.Host
		_ = json.NewEncoder(w).Encode(map[string]string{"issuer": site, "jwks_uri": site + "/k"})
	})
	routes.HandleFunc("/k", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: p.key.Load().Public()}}})
	})
	p.Server = httptest.NewServer(routes)
	t.Cleanup(p.Close)
	return p
}

func (p *provider) rotate() {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(p.t, err)
	p.key.Store(key)
}

func (p *provider) token(subject, name string, more jwt.MapClaims) string {
	now := float64(time.Now().UnixMilli()+1) / 1000
	claims := jwt.MapClaims{
		"iss": p.URL, "aud": "game", "sub": subject, "preferred_username": name, "iat": now, "exp": now + 600,
	}
	maps.Copy(claims, more)
	token, err := jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(p.key.Load())
	must(p.t, err)
	return token
}

func TestLoggingInWithAJWT(t *testing.T) {
	t.Parallel()
	p, data := startProvider(t), t.TempDir()
	world := scriptedWorld(t, twoMaps,
		`game.on("login", function(e)
		  if e.claims and e.claims.unpaid then return "Please pay, " .. e.claims.sub end
		  if e.account == "eve" and e.method == "password" and e.new then return "Please sign up." end
		end)`)
	s := servertest.Start(t, data, "--world", world, "--set", "jwt.issuer="+p.URL, "--set", "jwt.audience=game")
	logIn := func(subject, name string) *client.Conn {
		return ask(t, s, client.LoginByJWT(p.token(subject, name, nil)))
	}
	first := p.token("1", "ada", nil)
	ada := ask(t, s, client.LoginByJWT(first), client.CreateCharacter("Ada"))
	ask(t, s, client.Register("bob", password))
	contains(t, logIn("2", "bob").Account.Name, "Player-")
	contains(t, logIn("3", "not a name").Account.Name, "Player-")
	isRefused(t, ask(t, s), client.Login("ada", ""), "bad_credentials")
	isRefused(t, ask(t, s), client.LoginByJWT(p.token("1", "", jwt.MapClaims{"aud": "shop"})), "invalid audience")
	isRefused(t, ask(t, s), client.LoginByJWT(p.token("4", "eve", jwt.MapClaims{"unpaid": true})), "Please pay, 4")
	awaitSQL(t, data, "SELECT COUNT(*) FROM accounts", "4\n")

	key := logIn("1", "renamed").Account.LoginKey
	contains(t, ask(t, s, client.LoginByKey(key)).Account.Characters[0].Name, "Ada")
	must(t, ada.LogOutEverywhere(t.Context()))
	isRefused(t, ask(t, s), client.LoginByKey(key), "bad_credentials")
	isRefused(t, ask(t, s), client.LoginByJWT(first), "logged out everywhere since")
	withdrawn := p.token("1", "", nil)
	p.rotate()
	contains(t, logIn("1", "").Account.Name, "ada")
	isRefused(t, ask(t, s), client.LoginByJWT(withdrawn), "signature is invalid")

	guest := ask(t, s, client.Guest(""))
	guestKey := guest.Account.GuestKey
	isRefused(t, guest, client.LinkGuest(p.token("1", "", nil)), "another account")
	isRefused(t, guest, client.LinkGuest(p.token("4", "", jwt.MapClaims{"unpaid": true})), "Please pay, 4")
	isRefused(t, guest, client.RegisterGuest("eve", password), "Please sign up.")
	must(t, guest.Request(t.Context(), client.LinkGuest(p.token("5", "", nil))))
	isRefused(t, ask(t, s), client.Guest(guestKey), "bad_credentials")
	linked := logIn("5", "")
	contains(t, linked.Account.Characters[0].Name, "Guest-")
	character := "POST /api/characters/" + linked.Account.Characters[0].Name
	operatorOf(t, s).expect("", character+`/mute {"for": "1h"}`, 200, "")
	contains(t, fmt.Sprint(linked.DeleteAccount(t.Context(), "")), "muted")
	operatorOf(t, s).expect("", character+"/unmute", 200, "")
	must(t, linked.DeleteAccount(t.Context(), ""))

	p.Close()
	contains(t, logIn("1", "").Account.Name, "ada")
	p.rotate()
	isRefused(t, ask(t, s), client.LoginByJWT(p.token("1", "", nil)), "does not answer")
	if ended := s.Signal(syscall.SIGTERM); strings.Contains(ended.Out+ended.Err, first[:20]) {
		t.Errorf("a token is in the log:\n%s", ended.Err)
	}
}

func TestMistakesInTheSettingsOfJWTs(t *testing.T) {
	for settings, want := range map[string]string{
		"issuer=site":                "set both jwt.issuer and jwt.audience",
		"issuer=site audience=game":  "jwt.issuer must be an https:// URL",
		"keys_url=http://site.test/": "must be an https:// URL",
		"secret=short":               "at least 32 characters",
		"login_url=javascript:go()":  "must be a URL such as",
	} {
		args := []string{"config"}
		for setting := range strings.FieldsSeq(settings) {
			args = append(args, "--set", "jwt."+setting)
		}
		contains(t, servertest.Run(t, "", args...).Err, want)
	}
	secret := strings.Repeat("s", 32)
	shown := servertest.Run(t, "", "config",
		"--set", "jwt.issuer=a", "--set", "jwt.audience=b", "--set", "jwt.secret="+secret)
	if shown.Status != 0 || strings.Contains(shown.Out, secret) {
		t.Errorf("config gave %+v", shown)
	}
}

const admissionScript = `
game.on("login", function(e)
  if e.method == "guest" then return "No guests today." end
  if e.account == "late" and not e.new and e.role == "player" then return "Closed, " .. e.method .. "." end
  if e.account == "loops" then while true do end end
  if e.account == "calls" then game.map_info() end
  if e.account == "rambles" then return {} end
end)
game.on("name", function(e)
  if e.key:find("troll") then return "No " .. e.kind .. " of " .. (e.account or "anyone") .. " may be a troll." end
  return e.key ~= "plain"
end)`

func TestScriptsRefuseLoginsAndNames(t *testing.T) {
	t.Parallel()
	data, world := t.TempDir(), scriptedWorld(t, twoMaps, admissionScript)
	s := servertest.Start(t, data, "--world", world)
	conn := ask(t, s)
	isRefused(t, conn, client.Guest(""), "forbidden: No guests today.")
	for name, want := range map[string]string{
		"BigTROLL": "bad_name: No account of anyone may be a troll.", "plain": "does not allow that name",
		"loops": "script_error", "calls": "script_error", "rambles": "script_error", "go-panics": "script_error",
		"go-refuses": "forbidden: Go says no to 127.0.0.1", "GO-dislikes": "bad_name: Go dislikes that account",
	} {
		isRefused(t, conn, client.Register(name, password), want)
	}
	awaitSQL(t, data, "SELECT COUNT(*) FROM accounts", "0\n")
	must(t, conn.Request(t.Context(), client.Register("late", password)))
	isRefused(t, ask(t, s), client.LoginByKey(conn.Account.LoginKey), "Closed, key.")
	isRefused(t, ask(t, s), client.Login("late", password), "Closed, password.")
	isRefused(t, ask(t, s), client.Login("late", newPassword), "bad_credentials")
	isRefused(t, conn, client.CreateCharacter("Troll"), "No character of late may be a troll.")
	ask(t, s, botLogin(s))

	writeFile(t, "-- Anyone may come.", world, "scripts", "main.lua")
	command(t, data, "reload", 0)
	ask(t, s, client.Login("late", password), client.CreateCharacter("Troll"))
	contains(t, s.Signal(syscall.SIGTERM).Err, "scripts/main.lua:6: game.map_info: it needs a shard", "a check in Go")
}
