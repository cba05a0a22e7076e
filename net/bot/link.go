package bot

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

const (
	// patience is how long a command may go unanswered before that is a violation.
	patience = 10 * time.Second
	// longestLull is the most that the time between two views takes of that, where nodes may pause.
	longestLull = time.Second
	// maxWaiting is how many commands a bot sends to a node that may have paused.
	maxWaiting = 32
)

// errand is a command that has no answer yet.
type errand struct {
	planned time.Time
	served  time.Duration // the bot's, when it was sent
}

// Realm returns the nodes that the bot knows of, or nil if its server stands alone.
func (b *Bot) Realm() *proto.Realm { return b.session.Realm }

// Redirect returns the node that a step has been told to go on at, or nil. Drop the link,
// connect to that node, and call [Bot.Follow].
func (b *Bot) Redirect() *proto.Node { return b.session.Redirect.GetNode() }

// Follow has the next step return hello, the ticket and the unanswered commands, for the
// new link. If the node refuses the ticket of a bot that was in the world, a step returns
// a [*client.Refusal] of SESSION_OVER: start over, as after a lost link.
func (b *Bot) Follow(now time.Time) {
	b.session.Follow(now)
	b.crossing = true
}

func (b *Bot) refused(r *proto.Refused) error {
	if r.Reason != proto.Reason_SESSION_OVER || b.online || b.left {
		return &client.Refusal{Reason: r.Reason, Detail: r.Detail}
	}
	if !b.crossing { // or else the node that sent it here may have let it in
		b.config.Memory.entries--
	}
	b.crossing = false
	b.logIn(b.now)
	return nil
}

func (b *Bot) mayPause() bool { return b.Realm().GetSilenceMs() > 0 }

// countView adds to the time in which its nodes have shown that they run.
func (b *Bot) countView() {
	b.served, b.viewedAt = b.served+min(b.now.Sub(b.viewedAt), longestLull), b.now
}

// checkLink gives up a node that is silent, or that plays on and ignores a command.
func (b *Bot) checkLink() error {
	if b.session.Silent(b.now) {
		return client.ErrSilent
	}
	if len(b.waiting) == 0 {
		return nil
	}
	waited := b.now.Sub(b.waiting[0].planned)
	if b.mayPause() {
		waited = min(waited, b.served-b.waiting[0].served)
	}
	if waited <= patience {
		return nil
	}
	err := fmt.Errorf("a command had no answer for %v", patience)
	b.violate(client.Unanswered, err.Error())
	return err
}
