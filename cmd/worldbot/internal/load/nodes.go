package load

import (
	"slices"
	"sync"
	"time"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// avoidPeriod is how long bots try other nodes first, after one has failed them.
const avoidPeriod = 5 * time.Second

// nodes is where a swarm's bots may connect. It is safe for concurrent use.
type nodes struct {
	mu      sync.Mutex
	realm   *proto.Realm         // the latest that any bot has heard
	avoided map[string]time.Time // until when, by address
	turn    int
	changed chan struct{} // holds a token once realm has other nodes
}

func (n *nodes) learn(realm *proto.Realm) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(realm.GetNodes()) == 0 || protobuf.Equal(realm, n.realm) {
		return
	}
	n.realm = realm
	select {
	case n.changed <- struct{}{}:
	default:
	}
}

// known returns nil for a server that stands alone.
func (n *nodes) known() *proto.Realm {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.realm
}

func (n *nodes) avoid(e client.Endpoint) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.avoided[e.Address] = time.Now().Add(avoidPeriod)
}

// pick returns each node in turn, with the transport of the server that the user named.
// That server serves if no node is known, or all have just failed.
func (n *nodes) pick(named client.Endpoint) client.Endpoint {
	n.mu.Lock()
	defer n.mu.Unlock()
	var all []client.Endpoint
	for _, node := range n.realm.GetNodes() {
		if e, err := named.At(node); err == nil {
			all = append(all, e)
		}
	}
	now := time.Now()
	fit := slices.DeleteFunc(slices.Clone(all), func(e client.Endpoint) bool {
		return now.Before(n.avoided[e.Address])
	})
	if len(fit) == 0 {
		fit = slices.Concat(all, []client.Endpoint{named})
	}
	n.turn++
	return fit[n.turn%len(fit)]
}
