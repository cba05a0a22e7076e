package app_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

// chatUser is a client that keeps the notices that it gets.
type chatUser struct {
	*client.Conn
	t    *testing.T
	told string
}

func newChatUser(t *testing.T, conn *client.Conn) *chatUser {
	p := &chatUser{Conn: conn, t: t}
	conn.OnMessage = func(m *proto.ServerMessage) {
		for _, e := range m.GetView().GetEvents() {
			p.told += e.GetNotice() + e.GetAnnouncement() + "\n"
		}
	}
	return p
}

// try says a line as a person would: again, if it came too soon or crossed a handoff.
func (p *chatUser) try(line string) string {
	for {
		outcome := fmt.Sprint(p.Do(p.t.Context(), client.Say(line)))
		if !strings.Contains(outcome, "cooldown") && !strings.Contains(outcome, "stale_epoch") {
			return outcome
		}
		<-time.After(100 * time.Millisecond)
	}
}

// types says a line, and reads until it has been told something.
func (p *chatUser) types(line, want string) {
	p.t.Helper()
	p.told = ""
	contains(p.t, p.try(line), "<nil>")
	p.isTold(want)
}

// isTold reads until it has been told something, since it last typed.
func (p *chatUser) isTold(want string) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), 20*time.Second)
	defer cancel()
	if err := p.Await(ctx, func() bool { return strings.Contains(p.told, want) }); err != nil {
		p.t.Fatalf("it was told %q, not %q: %v", p.told, want, err)
	}
}

func TestAGameMasterTeleportsToAMapWithSpacesInItsName(t *testing.T) {
	data, files := t.TempDir(), worldtest.Files(twoMaps+"\n-- wood --\n...")
	for name, file := range maps.Clone(files) { // A sketch's headings are single words.
		delete(files, name)
		files[strings.Replace(name, "wood", "dark wood", 1)] = file
	}
	s := servertest.Start(t, data, "--world", servertest.Folder(t, files))
	gm := newChatUser(t, ask(t, s, client.Register("boss", password), client.CreateCharacter("Gil"), client.Enter(1)))
	command(t, data, "role boss gm", 0)
	gm.types("/teleport dark wod 2 0", `did you mean "dark wood"?`)
	gm.types("/teleport Dark Wood 2 0", "at dark wood 2 0")
	gm.types("/who dark wood", "Gil (dark wood/1)")
}

func TestGameMasters(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := servertest.Start(t, data)
	made := servertest.Run(t, "", "admin", "--data", data, "create-account", "boss", "--role", "gm")
	secret := regexp.MustCompile(`password is (\S+)`).FindStringSubmatch(made.Out)[1]
	gm := newChatUser(t, ask(t, s, client.Login("boss", secret), client.CreateCharacter("Gil"), client.Enter(1)))
	ada := newChatUser(t, ask(t, s, client.Register("owner", password), client.CreateCharacter("Ada"), client.Enter(2)))

	contains(t, ada.try("/kick Gil"), "unknown_command")
	command(t, data, "role owner moderator", 0, "has the role moderator")
	ada.types("/help", "/announce TEXT")
	if strings.Contains(ada.told, "/ban") || !strings.Contains(ada.told, "/w NAME") {
		t.Errorf("a moderator's help is %q", ada.told)
	}
	ada.types("/give gold 100", "/give needs the role gm")
	ada.types("/kick gil", "gil has a higher role than yours")
	command(t, data, "role owner player", 0)

	gm.types("/teleport barrow 5 15", "Gil: alive, level 1, health 100, at barrow 5 15")
	gm.types("/summon ada", "Ada: alive, level 1, health 100, at barrow 5 15, online in shard 1")
	gm.types("/WHO barrow", "Gil (barrow/1), Ada (barrow/1)")
	gm.types("/give potoin", `did you mean "potion"?`)
	gm.types("/give gold 5 ada", "Gave 5 gold to Ada.")
	gm.types("/spawn hare 2", "Spawned 2 hare beside Gil, at barrow 5 15 in shard 1.")
	must(t, ada.Await(t.Context(), func() bool {
		return ada.View.Bag.GetGold() == 15 && strings.Count(fmt.Sprint(ada.View.Entities), "Hare") == 2
	}))
	gm.types("/kill", "Gil has no living mob selected")
	isHare := func(e client.Entity) bool { return e.Name == "Hare" }
	hare := gm.View.Entities[slices.IndexFunc(gm.View.Entities, isHare)].ID
	must(t, gm.Do(t.Context(), &proto.Command{Action: &proto.Command_Target{Target: hare}}))
	gm.types("/kill", "Killed the hare that Gil had selected.")
	must(t, gm.Await(t.Context(), func() bool {
		return gm.View.Entity(hare) == nil || gm.View.Entity(hare).State == proto.State_SLAIN
	}))
	gm.types("/kill ada", "Killed Ada: dead")
	gm.types("/revive ada", "Revived Ada: alive")
	gm.types("/teleport town x", "Write it as /teleport MAP X Y [NAME]")
	gm.types("/kick ..", `there is nothing called ".."`)
	gm.types("/mute ada 3x", `"3x" is not a length`)
	contains(t, ada.try("/guild create Quiet"), "<nil>")
	gm.types("/mute ada 1h too loud", `"owner" is muted for 1 hour, until 20`)
	contains(t, ada.try("hello")+ada.try("/w gil hello"), "muted")
	contains(t, ada.try("/guild invite gil"), "muted")
	ada.types("/roll", "You are muted, so nobody else was told.")
	gm.types("/ban ada rude", `The account "owner" is banned for good. Reason: rude`)
	contains(t, lastWord(t, ada.Conn), "banned: rude")
	command(t, data, "unban ada", 0)
	command(t, data, "log", 0, `owner`, `chat  POST /api/characters/Ada/give {"item":"gold","count":100}`,
		"/give needs the role gm",
		`POST /api/characters/ada/ban {"reason":"rude"}`, "api   POST /api/characters/ada/unban")
	command(t, data, "log 0", 2)
	log := s.Signal(syscall.SIGTERM).Err + servertest.Run(t, "", "sql", "--data", data, "SELECT * FROM staff_log").Out
	if strings.Contains(log, secret) {
		t.Error("the password was logged")
	}

	s = servertest.Start(t, data)
	ada = newChatUser(t, ask(t, s, client.Login("owner", password), client.Enter(2)))
	contains(t, ada.try("hello"), "muted")
	command(t, data, "unmute ada", 0, "not muted")
	ada.isTold("You are no longer muted.") // which is when its shard knows
	contains(t, ada.try("/g hello"), "<nil>")
	must(t, ada.Await(t.Context(), func() bool { return ada.Circles.GuildName == "Quiet" }))
	contains(t, servertest.Run(t, "", "audit", "--data", data).Out, "The audit is clean.")
}

func TestStaffCommandsDoWhatWasMeantAndSaySo(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := servertest.Start(t, data)
	gm := newChatUser(t, ask(t, s, client.Register("boss", password),
		client.CreateCharacter("Gil"), client.CreateCharacter("Alt"), client.Enter(1)))
	bob := newChatUser(t, ask(t, s, client.Register("owner", password), client.CreateCharacter("Bob"), client.Enter(3)))
	command(t, data, "role boss gm", 0)

	gm.types("/give gold 0", `COUNT must be a whole number from 1 to 2147483647, not "0"`)
	gm.types("/give potion Bob", "Gave 1 potion to Bob.")
	for _, line := range []string{"/ban gil", "/ban Alt 7d", "/mute Gil 1h", "/unmute Gil"} {
		gm.types(line, "is a character of your own account")
	}
	gm.types("/kick GIL", "you cannot kick yourself")
	gm.types("/unmute Bob", `The account "owner" is not muted, and was not before.`)
	gm.types("/mute Bob spam 5m", `The account "owner" is muted for 5 minutes, until `)
	must(t, bob.Await(t.Context(), func() bool {
		return strings.Contains(bob.told, "You have been muted for 5 minutes. Reason: spam")
	}))
	gm.types("/announce back soon", "Announced to everyone: back soon")

	command(t, data, "mute Bob spam 7d", 0, "muted for 7 days, until ", "It was muted already", "Reason: spam\n")
	command(t, data, "mute Bob --for 2w afk 3d", 0, "muted for 14 days", "Reason: afk 3d\n")
	command(t, data, "mute Bob ticket 4711", 0, "muted for good.", "Reason: ticket 4711\n")
	command(t, data, "ban Bob spam 7d again", 2, `not clear whether "7d" is the length`)
	command(t, data, "ban Bob --for=", 2, "--for needs a length")
	command(t, data, "unmute Bob", 0, "is not muted any more.")
	command(t, data, "give Bob gold", 0, "Gave 1 gold to Bob.")
	command(t, data, "give Bob gold 0", 2, "COUNT must be a whole number from 1")
	command(t, data, "dashboard --for 1d", 0)
	for action, body := range map[string]any{
		"give": admin.Gift{Item: "gold", Count: new(int64)}, "spawn": admin.Spawning{Mob: "hare", Count: new(int64)},
	} {
		err := s.AdminClient().Call(t.Context(), http.MethodPost, "characters/Bob/"+action, body, new(any))
		contains(t, fmt.Sprint(err), "the count must be above 0, not 0")
	}
	command(t, data, "kick Bob", 0, "Kicked Bob, who may log in again at once.")
}

func TestAccountsFromTheCommandLine(t *testing.T) {
	data := t.TempDir()
	s := servertest.Start(t, data)
	piped := func(input string, args ...string) string {
		args = append(append([]string{"admin"}, args...), "--data", data, "--password-stdin")
		got := servertest.Run(t, input, args...)
		return fmt.Sprint(got.Status, " ", got.Out, got.Err)
	}
	contains(t, piped("first secret\r\n", "create-account", "ada"), `0 The account "ada" has the role player.`)
	contains(t, piped("other secret", "create-account", "ADA"), "1 ", "already")
	contains(t, piped("short", "create-account", "bo"), "2 ", "8 to 256 characters")
	contains(t, piped("", "create-account", "bo"), "2 ", "no password on standard input")
	command(t, data, "create-account b/o", 2, `cannot contain "/"`)
	command(t, data, "role ada king", 2, "player, moderator or gm")
	command(t, data, "role nobody gm", 1, `there is no account "nobody"`)

	thief := ask(t, s, client.Login("ada", "first secret"), client.CreateCharacter("Ada"), client.Enter(1))
	command(t, data, "find ada", 0, "account ada")
	must(t, thief.Close())
	idler := ask(t, s, client.Login("ada", "first secret"))
	contains(t, piped("second secret\n", "reset-password", "ada"), "0 ")
	contains(t, lastWord(t, idler), "password has been reset")
	contains(t, fmt.Sprint(ask(t, s).Request(t.Context(), client.Resume(thief.Token))), "session_over")
	contains(t, fmt.Sprint(ask(t, s).Request(t.Context(), client.Login("ada", "first secret"))), "bad_credentials")
	ask(t, s, client.Login("ada", "second secret"))
	log := s.Signal(syscall.SIGTERM).Err + servertest.Run(t, "", "sql", "--data", data, "SELECT * FROM staff_log").Out
	if strings.Contains(log, " secret") {
		t.Errorf("a password was logged: %s", log)
	}
}

func TestACharacterIsToldWhatTheStaffDoToIt(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := servertest.Start(t, data)
	gm := newChatUser(t, ask(t, s, client.Register("boss", password), client.CreateCharacter("Gil"), client.Enter(1)))
	ada := newChatUser(t, ask(t, s, client.Register("owner", password), client.CreateCharacter("Ada"),
		client.CreateCharacter("Alt"), client.Enter(2)))
	command(t, data, "role boss gm", 0)
	for _, step := range [][2]string{
		{"teleport ada meadow 20 20", "The staff have moved you to meadow."},
		{"summon ada gil", "The staff have summoned you to Gil."},
		{"give ada gold 5", "The staff have given you 5 gold."},
		{"kill ada", "The staff have killed you."},
		{"revive ada", "The staff have revived you."},
		{"mute alt 1h rude", "You have been muted for 1 hour. Reason: rude"},
		{"unmute alt", "You are no longer muted."},
		{"role owner moderator", "You are now a moderator."},
		{"role owner player", "You are no longer one of the staff."},
	} {
		command(t, data, step[0], 0)
		ada.isTold(step[1])
	}
	gm.types("/give gold 5", "Gave 5 gold to Gil.")
	if strings.Contains(gm.told, "The staff") {
		t.Errorf("one who gave to itself was told %q", gm.told)
	}
}

func TestTheNamesOfAnOlderRealmCannotBeImitated(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	released, err := os.ReadFile("../../../shard/store/testdata/played/sqlite-6.db")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(data, "realm.db"), released, 0o600))
	conn := ask(t, servertest.Start(t, data), client.Register("newcomer", password))
	for _, name := range []string{"Brarn", "CIeo", "Z0ë"} {
		contains(t, fmt.Sprint(conn.Request(t.Context(), client.CreateCharacter(name))), "looks like one that is")
	}
	must(t, conn.Request(t.Context(), client.CreateCharacter("Bran")))
}
