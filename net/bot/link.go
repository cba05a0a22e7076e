package bot

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

const (
	// answerTimeout is how long a command may go unanswered before that is a violation.
	answerTimeout = 10 * time.Second
	// maxViewGap is the most that the time between two views counts towards that, where nodes may pause.
	maxViewGap = time.Second
	// maxWaiting is how many commands a bot sends to a node that may have paused.
	maxWaiting = 32
)

// pending times the commands that have no answer yet.
type pending struct {
	commands []sentCommand // the oldest first
	served   time.Duration // for how long views have come, which shows that the node runs
	viewedAt time.Time
}

type sentCommand struct {
	planned time.Time
	served  time.Duration // that of pending, when the command was sent
}

func (p *pending) add(planned time.Time) {
	p.commands = append(p.commands, sentCommand{planned, p.served})
}

// answer forgets the oldest command, and returns how long it took.
func (p *pending) answer(now time.Time) (took time.Duration, ok bool) {
	if len(p.commands) == 0 {
		return 0, false
	}
	took = now.Sub(p.commands[0].planned)
	p.commands = slices.Delete(p.commands, 0, 1) // which keeps its memory
	return took, true
}

func (p *pending) countView(now time.Time) {
	p.served, p.viewedAt = p.served+min(now.Sub(p.viewedAt), maxViewGap), now
}

// overdue reports whether the oldest command has waited too long. If nodes may pause, only the time
// in which views came counts.
func (p *pending) overdue(now time.Time, mayPause bool) bool {
	if len(p.commands) == 0 {
		return false
	}
	oldest := p.commands[0]
	return now.Sub(oldest.planned) > answerTimeout && (!mayPause || p.served-oldest.served > answerTimeout)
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

// checkLink gives up a node that is silent, or that keeps running but ignores a command.
func (b *Bot) checkLink() error {
	if b.session.Silent(b.now) {
		return client.ErrSilent
	}
	if !b.pending.overdue(b.now, b.mayPause()) {
		return nil
	}
	err := fmt.Errorf("a command had no answer for %v", answerTimeout)
	b.violate(client.Unanswered, err.Error())
	return err
}
