package client

import (
	"fmt"

	"github.com/tickhold/tickhold/proto"
)

// Rule is a promise of the protocol that a client can check.
type Rule string

// The rules, each named for how it is broken.
const (
	UnknownEntity  Rule = "unknown_entity"
	EnteredTwice   Rule = "entered_twice"
	Unanswered     Rule = "unanswered"
	AnsweredTwice  Rule = "answered_twice"
	EpochWentBack  Rule = "epoch_went_back"
	MalformedView  Rule = "malformed_view"
	WrongPlace     Rule = "wrong_place"
	StaleObeyed    Rule = "stale_obeyed"
	DurableUndone  Rule = "durable_undone"
	WrongBag       Rule = "wrong_bag"
	CopiedInstance Rule = "copied_instance"
	SplitParty     Rule = "split_party"
	UnseenMate     Rule = "unseen_mate"
	Overheard      Rule = "overheard"
)

// Violation is a broken rule.
type Violation struct {
	Rule   Rule   `json:"rule"`
	Detail string `json:"detail"`
}

// checks holds a server to its promises.
type checks struct {
	sent, answered uint32 // the seq of the latest command, and of the latest answer
	stale          uint32 // the latest command that was aimed at an epoch that is over
	aimedAt        uint64 // the highest epoch of any command
	violations     []Violation
}

// maxViolations bounds the memory that a broken server can cost.
const maxViolations = 100

func (c *checks) violate(rule Rule, format string, args ...any) {
	if len(c.violations) < maxViolations {
		c.violations = append(c.violations, Violation{rule, fmt.Sprintf(format, args...)})
	}
}

func (c *checks) answers(answers []*proto.Answer) {
	for _, a := range answers {
		switch {
		case a.Seq <= c.answered || a.Seq > c.sent:
			c.violate(AnsweredTwice, "command %d was answered, but was not waiting", a.Seq)
			continue
		case a.Seq != c.answered+1:
			c.violate(Unanswered, "command %d was answered before command %d", a.Seq, c.answered+1)
		case a.Seq <= c.stale && a.Refusal == proto.Reason_NONE:
			c.violate(StaleObeyed, "command %d was aimed at an earlier epoch, and was accepted", a.Seq)
		}
		c.answered = a.Seq
	}
}

// applied accepts a redirect's count of what has been answered, and returns how many more that is.
func (c *checks) applied(seq uint32) (more uint32) {
	switch {
	case seq < c.answered || seq > c.sent:
		c.violate(AnsweredTwice, "a redirect goes on after command %d, with %d sent and %d answered",
			seq, c.sent, c.answered)
	case seq > c.answered:
		c.violate(Unanswered, "a redirect came with no answer to command %d", c.answered+1)
		more, c.answered = seq-c.answered, seq
	}
	return more
}

// left ends a stay in the world, by which time every command must have its answer.
func (c *checks) left() {
	if c.answered != c.sent {
		c.violate(Unanswered, "the character left with no answer to command %d", c.answered+1)
	}
}

func (c *checks) arrivalEpoch(view *View, epoch uint64) {
	if view != nil && epoch <= view.Epoch {
		c.violate(EpochWentBack, "an arrival at epoch %d came after epoch %d", epoch, view.Epoch)
	}
	if c.aimedAt < epoch {
		c.stale = c.sent
	}
}

// viewEpoch reports whether an update belongs to the view.
func (c *checks) viewEpoch(view *View, epoch uint64) bool {
	switch {
	case view == nil || epoch > view.Epoch:
		c.violate(MalformedView, "a view of epoch %d came before its arrival", epoch)
	case epoch < view.Epoch:
		c.violate(EpochWentBack, "a view of epoch %d came after epoch %d", epoch, view.Epoch)
	default:
		return true
	}
	return false
}
