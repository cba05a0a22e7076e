package load

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

func TestLoginsGoRoundTheNodesThatHaveNotFailed(t *testing.T) {
	n := nodes{avoided: map[string]time.Time{}}
	check := func(named string, want ...string) {
		t.Helper()
		var got []string
		for range want {
			got = append(got, n.pick(client.Endpoint{Address: named}).Address)
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("from %s it picked %v, want %v", named, got, want)
		}
	}
	check("z:1", "z:1")
	n.learn(&proto.Realm{Nodes: []*proto.Node{{Address: "a:1", Websocket: "ws://a:2/ws"}, {Address: "tls://b:1"}}})
	check("z:1", "a:1", "tls://b:1")
	check("ws://z:1", "ws://a:2/ws", "wss://b:1")
	check("tls://z:1", "tls://b:1", "tls://b:1")
	n.avoid(client.Endpoint{Address: "a:1"})
	check("z:1", "tls://b:1", "tls://b:1")
	n.avoid(client.Endpoint{Address: "tls://b:1"})
	check("z:1", "a:1", "tls://b:1", "z:1")
}

func TestTheWatchGoesOnAtAnotherNode(t *testing.T) {
	serve := func(ticks int64) (*httptest.Server, admin.Client) {
		var asked atomic.Int64
		s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			const town = `{"map": "town", "number": 1, "characters": 2}`
			fmt.Fprintf(w, `{"ticks": %d, "shards": [%s, %s]}`, ticks+100*asked.Add(1), town, town)
		}))
		t.Cleanup(s.Close)
		return s, admin.Client{Address: s.URL}
	}
	dying, first := serve(0)
	_, second := serve(5000)
	w := &watch{server: &first, others: func() []admin.Client { return []admin.Client{first, second} }}
	w.askServer()
	dying.Close()
	got := []*ServerSample{w.askServer(), w.askServer(), w.askServer()}
	want := []*ServerSample{nil, nil, {Ticks: 100, Shards: []ShardSample{{Map: "town", Number: 1, Characters: 4}}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestASlowServerIsNoStallOfTheTool(t *testing.T) {
	counts := newTally(Plan{})
	began := counts.lastHeartbeat
	var lastHeartbeat atomic.Bool
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for !lastHeartbeat.Load() && r.Context().Err() == nil {
			Sleep(r.Context(), time.Millisecond)
			counts.locked(func() { lastHeartbeat.Store(counts.lastHeartbeat.After(began)) })
		}
		fmt.Fprint(w, "{}")
	}))
	defer slow.Close()
	stop := startWatch(counts, Plan{Admin: &admin.Client{Address: slow.URL}})
	defer stop()
	if !lastHeartbeat.Load() {
		t.Error("the tool took no pulse while it waited for the server's first answer")
	}
}
