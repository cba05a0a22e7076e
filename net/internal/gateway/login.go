package gateway

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const maxFailedLogins = 5

var sessionOver = plainRefusal(proto.Reason_SESSION_OVER)

// login finds out whose a session is: by a password, a key, a JWT, a bot's token, a resume token or a ticket.
type login struct {
	session  *session
	failures int
	counted  *attempt // by the quotas, for the request that is under way
	resuming *claim
	changed  []store.Account // the accounts that were updated while the request was under way
}

// attempt is what the quotas have counted for a request.
type attempt struct {
	guess, newAccount bool
	name              string
}

// accountKey has a fixed size, as the quotas keep it whatever a client has sent for a name.
func accountKey(name string) string {
	sum := sha256.Sum256([]byte(saved.NameKey(name)))
	return string(sum[:16])
}

// attempt hands a person's login, registration or change of its account to the account workers, unless there have
// been too many.
func (l *login) attempt(now time.Time, r request) {
	s := l.session
	a := &attempt{
		guess: r.guesses(), name: accountKey(r.name),
		newAccount: r.task == register || r.task == registerGuest || r.task == logInGuest && r.password == "",
	}
	if r.hasJWT() { // It counts against its address, and against no account.
		a.guess, a.name = true, accountKey("jwt:"+r.password)
	}
	var wait time.Duration
	what := "logins have been tried"
	switch {
	case a.newAccount:
		wait, what = s.visit.Register(now, 1), "accounts have been made from your address"
	case a.guess:
		wait = s.visit.Guess(now, a.name)
	}
	if wait == 0 {
		l.counted, r.throttled = a, s.visit.Throttled(now)
		waiting := loggingIn
		if r.task.changesAccount() {
			waiting = changing
		}
		s.ask(waiting, r)
		return
	}
	wait = wait.Truncate(time.Second) + time.Second
	s.out.sendRefused(&proto.Refused{
		Reason: proto.Reason_TOO_MANY_ATTEMPTS, WaitMs: uint32(wait.Milliseconds()),
		Detail: fmt.Sprintf("too many %s; try again in %v", what, wait),
	})
}

// updateQuotas tells the quotas how a login has ended. A name that is taken counts as an account
// made, or else registrations could list those that exist.
func (l *login) updateQuotas(now time.Time, r reply) {
	a, visit, succeeded := l.counted, l.session.visit, r.refusal == proto.Reason_NONE
	l.counted = nil
	switch {
	case a == nil:
	case a.guess && r.refusal != proto.Reason_BAD_CREDENTIALS:
		visit.RefundGuess(now, a.name)
	case a.newAccount && !succeeded && r.refusal != proto.Reason_NAME_TAKEN:
		visit.Register(now, -1)
	}
	switch {
	case succeeded && r.account.Bot:
		visit.MarkBot()
	case succeeded:
		visit.MarkOwner(now, accountKey(r.account.Name))
	}
}

func (l *login) asBot(now time.Time, token string) {
	name, ok := proto.VerifyBotToken(l.session.config.BotKey, token, now)
	if !ok {
		const detail = "the token has expired, or was not signed with this server's bot key"
		l.refuse(refusal(proto.Reason_BAD_CREDENTIALS, detail))
		return
	}
	l.session.ask(loggingIn, request{task: logInBot, name: name})
}

// redeem logs in with the ticket of a redirect.
func (l *login) redeem(now time.Time, ticket string) {
	s := l.session
	c, ok := s.gateway.tokens.spendTicket(now, ticket)
	if ok {
		// The commands that the client sends again were counted against its rate at the last node.
		s.seq, s.prepaid = c.transfer.applied, s.config.Limits.Queue
	}
	l.verifyClaim(c, ok)
}

// verifyClaim has the account of a valid claim read again, because it may have been banned since.
func (l *login) verifyClaim(c claim, valid bool) {
	if !valid {
		l.refuse(sessionOver)
		return
	}
	l.resuming = &c
	l.session.ask(loggingIn, request{task: reloadAccount, account: c.account})
}

// takeAccount gives the session an account that has just been read, and drops the client if that may not log in.
func (l *login) takeAccount(account store.Account, now time.Time) {
	s := l.session
	s.account = account
	for _, changed := range l.changed {
		if changed.ID == account.ID && changed.Generation >= account.Generation {
			account = changed
		}
	}
	l.changed = nil
	s.applyAccount(account, now)
}

func (l *login) refuse(r reply) {
	s := l.session
	s.phase, s.account, s.characters, l.resuming = anonymous, store.Account{}, nil, nil
	s.out.refuse(r)
	if r.refusal == proto.Reason_BAD_CREDENTIALS || r.refusal == proto.Reason_SESSION_OVER {
		l.failures++
	}
	if l.failures == maxFailedLogins {
		s.drop(proto.Reason_TOO_MANY_ATTEMPTS, "too many logins have failed")
	}
}

// rejoin gives the session the character of its claim, once the claim's account has been read.
func (l *login) rejoin(now time.Time) {
	s, c := l.session, l.resuming
	l.resuming = nil
	if c.stamp != passwordStamp(s.account) {
		l.refuse(sessionOver)
		return
	}
	s.startRoute(now, c.character)
	if c.serial == 0 {
		s.out.tellRoster(roster.Login{Route: s.route, MutedFor: s.mutedFor()})
	} else {
		s.out.tellRoster(roster.Resume{Route: s.route, Serial: c.serial, MutedFor: s.mutedFor()})
	}
	if c.transfer != nil {
		l.releaseHeld(c.transfer)
	}
}

// holdForRoute keeps a message that needs a route, if it comes while the account of a ticket is being read.
func (l *login) holdForRoute(m *proto.ClientMessage) (held bool) {
	if l.resuming == nil || l.resuming.transfer == nil || l.resuming.transfer.leave {
		return false
	}
	s, t, command := l.session, l.resuming.transfer, m.GetCommand()
	switch {
	case m.GetLeave() != nil:
		t.leave = true
	case m.GetGetMap() != nil:
		s.sendChunk(m.GetGetMap())
	case command == nil:
		return false
	default:
		l.holdCommand(t, command)
	}
	return true
}

func (l *login) holdCommand(t *transfer, command *proto.Command) {
	s := l.session
	s.countCommand(command.Seq)
	switch {
	case s.phase == over:
	case len(t.commands) < s.config.Limits.Queue:
		t.commands = append(t.commands, commandOf(command))
	case t.excess < shard.MaxShed:
		t.excess++
	default:
		s.dropAsUnanswered()
	}
}

// releaseHeld gives a new route the messages that were held for it. No shard has the route yet, so the
// excess commands find its queue full, and are answered BUSY.
func (l *login) releaseHeld(t *transfer) {
	s := l.session
	s.route.Continue(t.applied)
	s.seq = t.applied
	for _, c := range t.commands {
		s.command(c)
	}
	for range t.excess {
		s.command(zoneio.Command{Seq: s.seq + 1, Refused: proto.Reason_BUSY})
	}
	if t.leave {
		s.leave()
	}
}
