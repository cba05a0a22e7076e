package game

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/rules/holdings"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Letter is mail from the game. It needs a subject, a text or goods.
type Letter struct {
	// It goes to the character of this shard with the ID, or to any with the name To, online or not.
	ID ID     `json:"id"`
	To string `json:"to"`
	// From is what the game calls itself, such as "The Mayor".
	From    string       `json:"from"`
	Subject string       `json:"subject"`
	Text    string       `json:"text"`
	Gold    int64        `json:"gold"`
	Items   []Attachment `json:"items"`
}

// Attachment is items in a [Letter].
type Attachment struct {
	Item string `json:"item"`
	// Count is 1 if it is left out.
	Count int64 `json:"count"`
	// Instance, if set, makes it one instance with these fields.
	Instance *InstanceFields `json:"instance"`
}

// Mail sends a letter, whose goods are made when they are taken. It is saved in the same commit as all else that the
// handler does, and arrives once. The reply is an [event.MailResult].
//
// It refuses as [Tx.RealmSet] does, and as MUTED if the handler acts on behalf of a character that is muted.
func (tx *Tx) Mail(letter Letter, reply Reply) error {
	r := tx.open()
	w := r.z.World
	op := realmio.PostLetter{
		Words: realmio.Words{From: letter.From, Subject: letter.Subject, Text: letter.Text}, Lasts: w.Mail.Expires,
	}
	goods, goodsErr := r.attachments(letter)
	to, toErr := r.address(letter.ID, letter.To)
	replyTo, replyToErr := r.address(reply.ID, reply.Name)
	var replyErr error
	op.Reply, replyErr = r.encodeReply(event.MailResult{}, reply)
	switch err := cmp.Or(op.Check(zoneio.OneLine), goodsErr, replyErr, toErr, replyToErr); {
	case !w.Mail.Exist():
		return errors.New("this world has no mailboxes; add the table [mail] to world.toml")
	case err != nil:
		return err
	case to == realmio.Address{}:
		return errors.New(`a letter needs a character's name as "to", or its "id"`)
	case op.Blank() && len(goods) == 0:
		return errors.New("a letter needs a subject, a text, gold or items")
	}
	if author := r.read(tx.author.ID); author != nil && !writesToItself(author.Player.ID, author.Name, to) {
		if !r.features.Chat.MayPost(tx.author) {
			return Refusal(proto.Reason_MUTED)
		}
		op.Author = author.Player.ID
	}
	op.To, op.Parcel = to, holdings.Promise(w, goods...)
	return errorOf(r.features.Realm.Submit(realmio.Operation{
		Payload: realmio.Pack(op), For: replyTo, WantsResult: reply.Event != "",
	}))
}

func writesToItself(id saved.CharacterID, name string, to realmio.Address) bool {
	return to.Character == id || saved.NameKey(to.Name) == saved.NameKey(name)
}

func (r *Registry) attachments(letter Letter) (all []saved.Goods, err error) {
	wanted := letter.Items
	if letter.Gold != 0 {
		wanted = append([]Attachment{{Item: content.Gold, Count: letter.Gold}}, wanted...)
	}
	if len(wanted) > realmio.MaxAttachments {
		return nil, fmt.Errorf("a letter takes up to %d kinds of goods, not %d", realmio.MaxAttachments, len(wanted))
	}
	for _, a := range wanted {
		goods, err := r.goods(a.Item, cmp.Or(a.Count, 1), nil)
		switch {
		case err != nil || a.Instance == nil:
		case a.Count > 1:
			err = fmt.Errorf("an instance is one item, so the count must be 1, not %d", a.Count)
		default:
			goods[0], err = r.newInstance(a.Item, *a.Instance)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, goods...)
	}
	return all, nil
}
