package gateway

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
)

// peers is the nodes of the realm at one time. It never changes.
type peers struct {
	nodes map[shard.NodeID]*proto.Node
	realm *proto.Realm // nil for a server that stands alone
	// origins is those of the nodes' pages, the latest last. A page outlives the node that served it.
	origins []string
}

const maxOrigins = 1024

// SetRealm says which nodes there are, and after how long a client should give up one that
// is silent. Call it from one goroutine at a time, and do not change a node afterwards.
func (g *Gateway) SetRealm(nodes map[shard.NodeID]*proto.Node, silence time.Duration) {
	last := g.peers.Load()
	realm := &proto.Realm{SilenceMs: uint32(silence.Milliseconds())}
	next := &peers{maps.Clone(nodes), realm, slices.Clone(last.origins)}
	for _, id := range slices.Sorted(maps.Keys(nodes)) {
		next.realm.Nodes = append(next.realm.Nodes, nodes[id])
		if origin := originOf(nodes[id].Websocket); origin != "" {
			next.origins = slices.DeleteFunc(next.origins, func(old string) bool { return old == origin })
			next.origins = append(next.origins, origin)
		}
	}
	next.origins = next.origins[max(0, len(next.origins)-maxOrigins):]
	g.peers.Store(next)
	if protobuf.Equal(last.realm, next.realm) {
		return
	}
	g.visitAll(func(s *session) {
		if s.phase != greeting && s.phase != over {
			s.out.send(&proto.ServerMessage{Body: &proto.ServerMessage_Realm{Realm: next.realm}})
		}
	})
}

// Redirects reports whether the gateway may send a client on to another node.
func (g *Gateway) Redirects() bool { return g.config.Node != 0 }

// originOf spells the origin of a page, and of the WebSocket beside it, in one way. It
// returns "" for any other text.
func originOf(address string) string {
	u, err := url.Parse(strings.ToLower(address))
	if err != nil || u.Host == "" {
		return ""
	}
	host := u.Hostname()
	if host == "localhost" {
		host = "127.0.0.1"
	}
	switch u.Scheme {
	case "http", "ws":
		return "http://" + net.JoinHostPort(host, cmp.Or(u.Port(), "80"))
	case "https", "wss":
		return "https://" + net.JoinHostPort(host, cmp.Or(u.Port(), "443"))
	}
	return ""
}
