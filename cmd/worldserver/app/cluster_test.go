package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	nats "github.com/nats-io/nats-server/v2/server"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/shard/store/pgtest"
	"github.com/tickhold/tickhold/world/worldtest"
)

// realm is what the nodes of a test share.
type realm struct {
	t             *testing.T
	bus           *nats.Server
	config, world string
}

func natsOptions(token string) *nats.Options {
	return &nats.Options{
		Host: "127.0.0.1", Port: nats.RANDOM_PORT, NoSigs: true, NoLog: true, Authorization: token,
		NoSystemAccount: true, // with one, NATS races with itself when a reload drops a client that is sending
	}
}

func newRealm(t *testing.T, settings string) *realm {
	r := &realm{
		t: t, config: filepath.Join(t.TempDir(), "realm.toml"),
		world: servertest.Folder(t, worldtest.Files(twoMaps)),
	}
	database := pgtest.URL(t)
	var err error
	r.bus, err = nats.NewServer(natsOptions(password))
	must(t, err)
	r.bus.Start()
	t.Cleanup(r.bus.Shutdown)
	eventually(t, "NATS is ready", func() bool { return r.bus.ReadyForConnections(time.Second) })
	const format = "database.url = %q\nnats.url = %q\nnats.token = %q\ncluster.lease = '30s'\n%s\n"
	must(t, os.WriteFile(r.config, fmt.Appendf(nil, format, database, r.bus.ClientURL(), password, settings), 0o600))
	return r
}

func (r *realm) flags(name string, more ...string) []string {
	return append([]string{"--config", r.config, "--world", r.world, "--set", "cluster.name=" + name}, more...)
}

// member is a running node.
type member struct {
	*servertest.Server
	data string
}

func (r *realm) start(name string, more ...string) member {
	data := r.t.TempDir()
	return member{servertest.Start(r.t, data, r.flags(name, more...)...), data}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// awaitShards waits until the realm has just these, each as "MAP@NODE", and every node knows it.
func awaitShards(t *testing.T, want string, members ...member) {
	t.Helper()
	for _, m := range members {
		eventually(t, "the shards are "+want, func() bool {
			status, err := m.AdminClient().Status(t.Context())
			must(t, err)
			var got []string
			for _, s := range status.Placed {
				got = append(got, s.Map+"@"+s.Node)
			}
			slices.Sort(got)
			return strings.Join(got, " ") == want
		})
	}
}

const pinned = "cluster.pins = { town = 'a', Cave = 'b' }"

func TestOneNodeOnPostgreSQL(t *testing.T) {
	t.Parallel()
	data, url := t.TempDir(), pgtest.URL(t)
	flags := []string{
		"--world", servertest.Folder(t, worldtest.Files(twoMaps)),
		"--set", "database.url=" + url, "--set", "cluster.name=solo",
	}
	first := servertest.Start(t, data, flags...)
	ask(t, first, client.Register("ada", password), client.CreateCharacter("Ada"), client.Enter(1))
	command(t, data, "teleport ada cave 2 0", 0, "online in shard 1 on solo")
	command(t, data, "drain", 1, "the realm's only one")
	if ended := first.Signal(syscall.SIGTERM); ended.Status != 0 || strings.Contains(ended.Out+ended.Err, url) {
		t.Errorf("it ended with %+v", ended)
	}
	awaitSQL(t, data, "SELECT name, map FROM character_db.characters", "Ada\tcave\n")

	second := servertest.Start(t, t.TempDir(), flags...)
	if ada := ask(t, second, client.Login("ada", password), client.Enter(1)); ada.View.Map != "cave" {
		t.Errorf("Ada came back in %s", ada.View.Map)
	}
	if second.AdminToken != first.AdminToken || second.BotKey != first.BotKey || first.BotKey == first.AdminToken {
		t.Error("the secrets are not the realm's two")
	}
	refusedStart(t, data, nil, "is in PostgreSQL", "To start a new realm in SQLite")
	must(t, os.Remove(filepath.Join(data, "database_url")))
	servertest.Start(t, data)
	awaitSQL(t, data, "SELECT count(*) FROM characters", "0\n")
}

func TestNodesThatDoNotFitAreRefused(t *testing.T) {
	t.Parallel()
	r := newRealm(t, "")
	a := r.start("a")
	for want, flags := range map[string][]string{
		`a node called "a" is running already`: r.flags("a"),
		`"a" runs other maps`: r.flags("b", "--world",
			servertest.Folder(t, worldtest.Files(twoMaps+"."))),
		"set nats.url on both":    r.flags("b", "--set", "nats.url="),
		"Authorization Violation": r.flags("b", "--set", "nats.token=incorrect horse"),
	} {
		got := servertest.Run(t, "", slices.Concat(flags, servertest.AnyPorts, []string{"--data", t.TempDir()})...)
		if got.Status != 1 || !strings.Contains(got.Err, want) || strings.Contains(got.Err, "horse") {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
	command(t, a.data, "drain", 1, "no other node could take the players of a")
	awaitShards(t, "cave@a town@a", a)
}

func TestACommandReachesANodeThatHasJustStarted(t *testing.T) {
	t.Parallel()
	r := newRealm(t, "")
	older := r.start("a")
	for i, name := range []string{"b", "c"} {
		newer, want := r.start(name), admin.Residents{Count: i + 1}
		var got admin.Residents
		must(t, older.AdminClient().Call(t.Context(), http.MethodPut, "residents", want, &got))
		must(t, newer.AdminClient().Call(t.Context(), http.MethodGet, "residents", nil, &got))
		if got != want {
			t.Errorf("%s has %+v, want %+v", name, got, want)
		}
		older = newer
	}
}

func TestAnyNodeCommandsTheWholeRealm(t *testing.T) {
	t.Parallel()
	r := newRealm(t, pinned)
	a, b := r.start("a"), r.start("b")
	awaitShards(t, "cave@b town@a", a, b)
	gil := newChatUser(t, ask(t, a.Server,
		client.Register("boss", password), client.CreateCharacter("Gil"), client.Enter(1)))
	ada := ask(t, b.Server, client.Register("owner", password), client.CreateCharacter("Ada"), client.Enter(2))
	last := make(chan string, 1)
	go func() { last <- lastWord(t, ada) }() // which follows redirects

	command(t, b.data, "role boss gm", 0)
	command(t, b.data, "teleport ada cave 2 0", 0, "at cave 2 0, online in shard 1 on b")
	command(t, a.data, "who", 0, "Gil   town  1      a", "Ada   cave  1      b")
	command(t, a.data, "status", 0, "2 online", b.Listen)
	command(t, a.data, "give ada gold 7", 0)
	for path, want := range map[string]string{
		"maps/cave/shards/1": `"Ada"`, "flows": `{"from":"town","to":"cave","count":1}`,
	} {
		for _, m := range []member{a, b} {
			_, body := get(t, "http://"+m.Admin+"/api/"+path, a.AdminToken)
			contains(t, body, want)
		}
	}
	gil.types("/goto ada", "online in shard 1 on b")
	command(t, a.data, "announce hello all", 0)
	must(t, gil.Await(t.Context(), func() bool { return strings.Contains(gil.told, "hello all") }))
	command(t, a.data, "ban ada", 0)
	contains(t, <-last, "banned")
	command(t, a.data, "reset-password boss", 0)
	contains(t, lastWord(t, gil.Conn), "password has been reset")
	command(t, a.data, "drain cave", 0, "Draining 1 shard")
	awaitSQL(t, b.data, "SELECT count(*) FROM character_db.staff_log "+
		"WHERE request IN ('POST /api/announce', 'POST /api/characters/ada/give')", "2\n")

	settings, err := os.ReadFile(r.config)
	must(t, err)
	must(t, os.WriteFile(r.config, []byte(strings.Replace(string(settings), "town = 'a'", "town = 'b'", 1)), 0o600))
	command(t, b.data, "reload", 0, `cluster.pins.town: "a" → "b"`+"\n")
	command(t, b.data, "shards cave 2", 0)
	awaitShards(t, "cave@b cave@b town@b", a)

	r.bus.Shutdown()
	command(t, a.data, "status", 0, "did not answer")
	command(t, a.data, "who", 0, "This is not the whole realm: the node b did not answer")
	command(t, a.data, "announce anyone?", 1, "announced only on a; the node b did not answer")
	command(t, a.data, "unban ada", 1, "the change is saved")
	command(t, a.data, "drain", 1, "no other node")
}

func TestResidentsRunOnceThroughADrainAndARestart(t *testing.T) {
	t.Parallel()
	r := newRealm(t, "shards.count = 2")
	a, b := r.start("a"), r.start("b")
	residents := func(m member, want int) func() bool {
		return func() bool {
			status, err := m.AdminClient().Status(t.Context())
			isEmpty := func(n admin.NodeStatus) bool { return !n.Draining && n.Online == 0 }
			return err == nil && status.Online == want && !slices.ContainsFunc(status.Nodes, isEmpty)
		}
	}
	command(t, a.data, "residents 12", 0)
	eventually(t, "both nodes have residents", residents(b, 12))

	command(t, a.data, "drain --node c", 1, `the realm has no node "c", only a, b`)
	command(t, a.data, "drain town --node b", 2, "leave out the map")
	var drained admin.NodeStatus
	answer := servertest.Run(t, "", "admin", "--data", a.data, "drain", "--node", "b", "--json").Out
	must(t, json.Unmarshal([]byte(answer), &drained))
	if drained.Name != "b" || !drained.Draining || drained.Online+drained.Shards > 0 {
		t.Errorf("the drain left %+v", drained)
	}
	awaitReadiness(t, b.Server, http.StatusServiceUnavailable)
	command(t, a.data, "drain", 1, "no other node")
	eventually(t, "all have moved", residents(a, 12))
	command(t, b.data, "undrain", 0, `"b" is not draining`)
	awaitReadiness(t, b.Server, http.StatusOK)

	c := r.start("c") // which has the count only from the others
	for _, m := range []member{a, b} {
		if ended := m.Signal(syscall.SIGTERM); ended.Status != 0 || strings.Contains(ended.Err, "broke a rule") {
			t.Errorf("a node ended with %+v", ended)
		}
	}
	eventually(t, "the last node has them all", residents(c, 12))
}
