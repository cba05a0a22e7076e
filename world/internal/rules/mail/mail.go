// Package mail is the requests of characters at their mailboxes. The letters themselves are in the database.
package mail

import (
	"encoding/json"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/chat"
	"github.com/tickhold/tickhold/world/internal/rules/holdings"
	"github.com/tickhold/tickhold/world/internal/rules/realm"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/zoneio"
)

type mail struct {
	z        *rules.Zone
	chat     *chat.Rules
	realm    *realm.Rules
	holdings *holdings.Rules
	mailbox  *holdings.Service
}

// Register adds mail to a zone.
func Register(z *rules.Zone, chat *chat.Rules, shared *realm.Rules, holdings *holdings.Rules) {
	m := &mail{z, chat, shared, holdings, holdings.NewService(terms)}
	command.Handle(z.Commands, m.request, command.WhileAlive|command.MovesValue)
	realm.HandleResult(shared, m.showLetters)
	realm.HandleResult(shared, m.posted)
	realm.Handle(shared, func(e *entity.Entity, _ realmio.NewMail) bool {
		holdings.Tell(e, &proto.Receipt{Deed: proto.Receipt_ARRIVAL})
		z.Views.Notice(e, "You have new mail.")
		return true
	})
}

func terms(w *content.World) (*content.Hosts, *proto.Service) {
	return &w.Mail.Hosts, &proto.Service{Sort: proto.Service_MAILBOX, LastsMs: uint64(w.Mail.Expires.Milliseconds())}
}

func (m *mail) request(by command.Request, c *proto.Command_Mail) zone.Refusal {
	e := by.Actor
	if refused := m.mailbox.Admit(e); refused != zone.Accepted {
		return refused
	}
	handle := func(deed proto.Receipt_Deed, letter uint64) zone.Refusal {
		return m.holdings.Submit(e, realmio.HandleLetter{Deed: deed, Letter: int64(letter)})
	}
	switch what := c.Mail.GetWhat().(type) {
	case *proto.MailRequest_List:
		return m.realm.Ask(e.Player.ID, realmio.ListLetters{Page: what.List})
	case *proto.MailRequest_Send:
		return m.send(by, what.Send)
	case *proto.MailRequest_Take:
		return handle(proto.Receipt_TAKE, what.Take)
	case *proto.MailRequest_SendBack:
		return handle(proto.Receipt_SEND_BACK, what.SendBack)
	case *proto.MailRequest_Delete:
		return handle(proto.Receipt_DELETE, what.Delete)
	}
	return zone.Refuse(proto.Reason_INVALID)
}

func (m *mail) send(by command.Request, d *proto.Draft) zone.Refusal {
	e, w, to := by.Actor, m.z.World, strings.TrimSpace(d.GetTo())
	words := realmio.Words{Subject: d.GetSubject(), Text: d.GetText()}
	switch n := len(d.GetGoods()); {
	case words.Check(zoneio.OneLine) != nil, words.Blank() && n == 0, n > realmio.MaxAttachments, !chat.CouldBeName(to):
		return zone.Refuse(proto.Reason_INVALID)
	case by.Sender.MutedFor > 0:
		return m.chat.RefuseMuted(by)
	}
	withdrawal, refused := m.holdings.Prepare(e, d.Goods...)
	if len(withdrawal.Goods) > realmio.MaxAttachments {
		refused = zone.Refuse(proto.Reason_INVALID)
	}
	if refused == zone.Accepted {
		refused = m.chat.SpendLines(e, 1)
	}
	if refused != zone.Accepted {
		return refused
	}
	parcel := m.holdings.Hold(e, withdrawal, "mail")
	return m.holdings.Submit(e, realmio.SendLetter{
		To: to, Words: words, Parcel: parcel, Lasts: w.Mail.Expires, Limit: w.Mail.Letters,
	})
}

func (m *mail) showLetters(
	e *entity.Entity, q realmio.ListLetters, letters []realmio.Letter, refusal realmio.Refusal,
) bool {
	if m.mailbox.Unanswered(e, refusal) {
		return true
	}
	page := &proto.Letters{Page: q.Page, More: len(letters) > realmio.LettersOnPage}
	for _, l := range letters[:min(len(letters), realmio.LettersOnPage)] {
		one := &proto.Letter{
			Id: uint64(l.ID), From: l.From, FromCharacter: l.Sender != 0, Subject: l.Subject, Text: l.Text,
			Goods: m.holdings.Show(e, m.holdings.Contents(l.Parcel)), Sent: uint64(l.Sent), Returned: l.Returned,
		}
		if l.GoesBack() || l.Parcel.Empty() {
			one.Expires = uint64(l.Expires)
		}
		page.Letters = append(page.Letters, one)
	}
	m.z.Views.TellIfRoom(e, &proto.Event{What: &proto.Event_Letters{Letters: page}})
	return true
}

// posted raises the reply that a handler has asked for with its letter.
func (m *mail) posted(e *entity.Entity, op realmio.PostLetter, _ struct{}, refusal realmio.Refusal) bool {
	result := event.MailResult{
		Name: op.Reply.Event, Data: json.RawMessage(op.Reply.Data), OK: refusal == "", Refusal: string(refusal),
	}
	if e != nil {
		result.ID = e.ID
	}
	if !m.realm.HasHandler(result) {
		return false
	}
	_, failure := dispatch.Request(m.z.Handlers, result)
	return failure == zone.Accepted
}
