package load

import (
	"context"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// A node lifts its quotas for an address from which a bot has logged in lately. Bots that come by a redirect or
// a resume never log in, and a crowd would be over the quota before its first login. So worldbot logs in first.
const (
	introducePeriod  = time.Minute
	introduceTimeout = 2 * time.Second
)

// logIn shows a server that this address has the bot key.
func (p Plan) logIn(ctx context.Context, conn *client.Conn) error {
	return conn.Request(ctx, client.BotLogin(proto.SignBotToken(p.Key, p.botName(0), time.Now().Add(time.Hour))))
}

// logInEverywhere logs in at each node of a realm. It skips a node that fails, since the bots will report that.
func (p Plan) logInEverywhere(ctx context.Context, realm *proto.Realm) {
	ctx, cancel := context.WithTimeout(ctx, introduceTimeout)
	defer cancel()
	var visits sync.WaitGroup
	for _, node := range realm.GetNodes() {
		visits.Go(func() { _ = p.logInAt(ctx, node) })
	}
	visits.Wait()
}

func (p Plan) logInAt(ctx context.Context, node *proto.Node) error {
	endpoint, err := p.Endpoint.At(node)
	if err != nil {
		return err
	}
	conn, err := endpoint.Dial(ctx, new(client.Maps))
	if err != nil {
		return err
	}
	defer conn.Close()
	return p.logIn(ctx, conn)
}

// keepLoggingIn logs in again whenever the nodes change, and before their trust expires, until ctx ends.
func (s *Swarm) keepLoggingIn(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.nodes.changed:
		case <-time.After(introducePeriod):
		}
		s.plan.logInEverywhere(ctx, s.nodes.known())
	}
}
