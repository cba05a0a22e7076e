package app

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/cluster"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/engine"
	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/shard/store"
)

// startMember takes a lease in a realm on PostgreSQL, and starts its node. That signals
// changes when the realm's members do.
func (s *server) startMember(ctx context.Context, realm node.Config, changes chan<- struct{}) (err error) {
	if s.self, err = s.describeSelf(); err != nil {
		return err
	}
	if !s.self.Alone { // before the lease, which a refusal would leave behind
		if err := s.connectBus(); err != nil {
			return err
		}
	}
	joined, err := node.Join(ctx, s.db.Leases, s.self, s.log.Named("cluster"))
	if err != nil {
		return err
	}
	// Only now is it sure that no node runs another world, or an older version.
	if err := s.recordWorld(context.WithoutCancel(ctx), s.world); err != nil {
		return err
	}
	s.self.ID = joined.ID
	s.reportClock(joined.ClockStart)
	realm.Roster.FirstShard, realm.Clock = shard.ID(joined.ID)<<32, node.ClockAt(joined.Now)
	realm.Cluster = &engine.Cluster{Leases: s.db.Leases, Self: s.self, Changed: func([]store.Member) {
		select {
		case changes <- struct{}{}:
		default:
		}
	}}
	if s.bus != nil {
		if err := s.bus.Join(joined.ID); err != nil {
			return err
		}
		realm.Cluster.Bus = s.bus
	}
	s.node = node.Start(realm)
	if s.bus != nil {
		cluster.Serve(s.bus, introduction, s.acknowledge)
		s.bus.Listen(s.node.Hear)
	}
	return nil
}

func (s *server) describeSelf() (_ store.Member, err error) {
	c, dialled := s.Cluster, s.run
	if c.Name == "" {
		if c.Name, err = os.Hostname(); err != nil {
			return store.Member{}, fmt.Errorf("cannot read the host's name, so set cluster.name: %w", err)
		}
	}
	dialled.Listen = withConfiguredHost(s.Server.Listen, s.run.Listen)
	dialled.HTTP = withConfiguredHost(s.Server.HTTP, s.run.HTTP)
	return store.Member{
		Name: c.Name, Address: cmp.Or(c.Address, dialled.GameEndpoint(false).Address),
		WebSocket: cmp.Or(c.WebSocket, dialled.SocketURL()),
		Version:   node.Version, Maps: engine.MapsDigest(s.world), Alone: len(s.NATS.URLs()) == 0, Lease: c.Lease,
	}, nil
}

// withConfiguredHost returns a listener's address with the host name that it was configured with, if any,
// as that is what a certificate has.
func withConfiguredHost(configured, bound string) string {
	host, _, _ := net.SplitHostPort(configured) // loading has checked it
	_, port, _ := net.SplitHostPort(bound)
	if host == "" || net.ParseIP(host) != nil {
		return bound
	}
	return net.JoinHostPort(host, port)
}

func (s *server) connectBus() (err error) {
	n := s.NATS
	s.bus, err = cluster.Connect(cluster.Config{
		URLs: n.URLs(), User: n.User, Password: n.Password, Token: n.Token, Credentials: n.Credentials,
		CA: n.CA, Certificate: n.Certificate, Key: n.Key,
		Name: s.self.Name, Secret: s.realmSecret("bus"), Log: s.log.Named("cluster"),
	})
	if err == nil {
		s.onStop(noError(s.bus.Close))
	}
	return err
}

// showNodes tells clients where the nodes are. They give up a silent one well before the
// others evict it, and so are waiting at another by then.
func (s *server) showNodes() {
	nodes := map[shard.NodeID]*proto.Node{}
	for _, m := range append([]store.Member{s.self}, s.node.Members()...) {
		nodes[m.ID] = &proto.Node{Name: m.Name, Address: m.Address, Websocket: m.WebSocket}
	}
	s.gate.SetRealm(nodes, s.self.Lease*5/8)
}

func (s *server) followNodes(ctx context.Context, changes <-chan struct{}) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-changes:
			s.showNodes()
		}
	}
}

// A node learns of a new one only as it renews its lease. Until then an admin command given there would
// skip the new node and report success, so the new node waits until it is known before it serves.
const (
	introduction = "introduction"
	// announceTimeout is three renewals, and less than a redirected client has to arrive.
	announceTimeout  = 1500 * time.Millisecond
	introductionPoll = 10 * time.Millisecond
)

// announceNode returns once every other node that answers knows of this one.
func (s *server) announceNode(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, announceTimeout)
	defer cancel()
	var asking sync.WaitGroup
	for _, m := range s.node.Members() {
		if m.ID == s.self.ID {
			continue
		}
		asking.Go(func() {
			if _, err := cluster.Ask[any](ctx, s.bus, m.ID, introduction, s.self.ID); err != nil {
				s.log.Named("cluster").Warn("starting although another node has not answered",
					zap.String("node", m.Name), zap.Error(err))
			}
		})
	}
	asking.Wait()
}

// acknowledge answers a new node's announcement, once this node has seen it among the members.
func (s *server) acknowledge(ctx context.Context, newcomer shard.NodeID) (any, error) {
	for !slices.ContainsFunc(s.node.Members(), func(m store.Member) bool { return m.ID == newcomer }) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(introductionPoll):
		}
	}
	return nil, nil
}
