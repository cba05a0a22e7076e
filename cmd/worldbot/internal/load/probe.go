package load

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/tickhold/tickhold/cmd/internal/usage"
	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// spareFiles is what the tool needs open besides its bots' sockets.
const spareFiles = 32

// Room returns how many bots the process has file descriptors for.
func (p Plan) Room() int {
	// A churning bot may keep a dead link open beside its new one.
	return int(float64(usage.MaxOpenFiles()-spareFiles) / (1 + p.Mix[bot.Churn]/p.Mix.total()))
}

// Probe finds what would make a plan fail for every bot, so that it is one
// error, not thousands. It adds the realm's nodes to the plan, and has them lift their quotas.
func Probe(ctx context.Context, plan *Plan) error {
	if room := plan.Room(); plan.Peak() > room {
		return fmt.Errorf("each bot needs a socket, and this process may have only %d files open, "+
			"which is enough for %d bots; "+
			"raise the limit for it and for the server, as with \"ulimit -n %d\", or run fewer",
			usage.MaxOpenFiles(), max(room, 0), 2*plan.Peak()+1000)
	}
	ctx, cancel := context.WithTimeout(ctx, leaveTimeout)
	defer cancel()
	conn, err := plan.Dial(ctx, new(client.Maps))
	if err != nil {
		return fmt.Errorf("cannot reach a game server at %s: %s", plan.Address, cause(err))
	}
	defer conn.Close()
	plan.Realm = conn.Realm
	if err := plan.logIn(ctx, conn); err != nil {
		return fmt.Errorf("the server at %s does not let the bot %q log in: %w", plan.Address, plan.botName(0), err)
	}
	if plan.Mix[bot.Dungeon] > 0 && len(conn.Welcome.Dungeons) == 0 {
		return fmt.Errorf("the world at %s has no dungeon: no warp leads into a map that world.toml marks private",
			plan.Address)
	}
	gathers := plan.Mix[bot.Wipe]+plan.Mix[bot.Pileup]+plan.Mix[bot.Dungeon] > 0 || plan.At != nil
	if gathers && !conn.Account.TestCommands {
		return fmt.Errorf("bots need test commands to gather, and those are off at %s. "+
			"They are on by default only while the game and its page listen on loopback; "+
			"to allow them, start worldserver with --set bots.test_commands=true", plan.Address)
	}
	plan.logInEverywhere(ctx, plan.Realm)
	return nil
}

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
