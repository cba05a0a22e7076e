// Package cluster carries messages between the nodes of a realm, over core NATS.
//
// A message may be lost, and never arrives twice or after a later one from the same node.
// Each is sealed with the realm's secret, so NATS and whoever else uses it can neither read
// nor forge one.
package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
)

const (
	// maxMessage is the size of the largest message, and of all that may wait to be sent.
	maxMessage = 64 << 20
	// maxUnread is how many frames may wait to be read.
	maxUnread = 8192
	// staleAfter is how long a message may wait to be sent, or for its next fragment.
	staleAfter = 5 * time.Second
)

// Config is what a bus is made from.
type Config struct {
	// URLs are the servers of one NATS cluster.
	URLs []string
	// A server may want User and Password, or Token, or the .creds file Credentials.
	User, Password, Token, Credentials string
	// CA, Certificate and Key are PEM files: whom to trust, and what to show.
	CA, Certificate, Key string
	// Name is the node's, for the NATS server's own reports.
	Name string
	// Secret is the realm's.
	Secret string
	Log    *zap.Logger
}

// Bus is one node's connection. Its methods may be called from any goroutine.
type Bus struct {
	log  *zap.Logger
	conn atomic.Pointer[nats.Conn]
	// redial makes a connection to take the place of conn.
	redial func() (*nats.Conn, error)
	dialer *dialer
	seal   seal
	self   shard.NodeID
	began  time.Time

	outbox outbox
	unread chan *nats.Msg
	calls  calls

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
}

// Connect returns a bus that keeps trying while NATS is down. It fails if a file cannot be
// used, or if a server that is up does not take the credentials or the TLS settings.
func Connect(config Config) (*Bus, error) {
	d := new(dialer)
	d.dialled.Store(new(time.Time))
	conn, redial, err := dial(config, d)
	if err != nil {
		return nil, err
	}
	b := &Bus{log: config.Log, redial: redial, dialer: d, seal: newSeal(config.Secret), began: time.Now()}
	b.conn.Store(conn)
	b.unread = make(chan *nats.Msg, maxUnread)
	b.outbox.ready = make(chan struct{}, 1)
	b.calls.services, b.calls.waiting = map[string]service{}, map[uint64]chan envelope{}
	b.calls.slots = make(chan struct{}, maxServing)
	b.ctx, b.stop = context.WithCancel(context.Background())
	return b, nil
}

// Join gives the bus its node's id. Call it once, before anything is sent.
func (b *Bus) Join(self shard.NodeID) error {
	b.self = self
	if err := b.subscribe(b.conn.Load()); err != nil {
		return err
	}
	go b.keepConnected() // Close does not wait for it, as it may be dialling
	b.running.Go(b.write)
	return nil
}

// Listen gives receive what other nodes have published since Join, and starts to answer their
// requests. receive must not wait.
func (b *Bus) Listen(receive func(data []byte)) { b.running.Go(func() { b.read(receive) }) }

// Publish sends data to a node, or to all others with 0. It never waits, and keeps data.
func (b *Bus) Publish(to shard.NodeID, data []byte) { b.post(to, published, data) }

// Connected reports whether NATS is within reach, and carries this node's messages.
func (b *Bus) Connected() bool {
	conn := b.conn.Load()
	return conn.IsConnected() && permanentError(conn) == nil
}

// Close sends what waits, if that takes only a moment, and disconnects.
func (b *Bus) Close() {
	b.stop()
	b.running.Wait()
	b.conn.Load().Close()
}
