package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
)

const (
	// maxLettersFromOne keeps one sender from filling another's mailbox.
	maxLettersFromOne = 20
	// emptiedLasts is how long a letter that was kept for its goods stays once they are taken.
	emptiedLasts   = 7 * 24 * time.Hour
	nextMailExpiry = `SELECT MIN(expires) FROM mail`
)

func selectLetters(into *[]realmio.Letter, which string, args ...any) stmt.Statement {
	return stmt.New(`SELECT mail.id, recipient_id, COALESCE(characters.id, 0), COALESCE(characters.name, sender),
			subject, body, holding, COALESCE(source, 0), COALESCE(goods, promised), mail.edition,
			sent, expires, returned
		FROM mail LEFT JOIN holdings ON holdings.id = holding LEFT JOIN characters ON characters.id = sender_id
		WHERE `+which, args...).Each(stmt.Collect(into, func(l *realmio.Letter) []any {
		p := &l.Parcel
		return []any{
			&l.ID, &l.Recipient, &l.Sender, &l.From, &l.Subject, &l.Text,
			&p.Holding, &p.Source, (*stacks)(&p.Goods), &p.Edition, &l.Sent, &l.Expires, &l.Returned,
		}
	}))
}

func listLetters(r reader, q realmio.ListLetters) (any, error) {
	var letters []realmio.Letter
	err := r.read(selectLetters(&letters, `recipient_id = ? ORDER BY mail.id DESC LIMIT ? OFFSET ?`,
		r.asker, realmio.LettersOnPage+1, int64(q.Page)*realmio.LettersOnPage))
	return letters, err
}

// promisedIn returns the goods of a parcel that the table holdings does not have.
func promisedIn(p realmio.Parcel) *stacks {
	if p.Holding != "" {
		return new(stacks)
	}
	return (*stacks)(&p.Goods)
}

// addLetter puts a letter in a mailbox, whatever its limit.
func (r *round) addLetter(to world.CharacterID, l realmio.Letter) {
	r.tx.Add(stmt.New(`INSERT INTO mail (recipient_id, sender_id, sender, subject, body, holding, promised, edition,
		sent, expires, returned) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, to, l.Sender, l.From, l.Subject, l.Text,
		l.Parcel.Holding, promisedIn(l.Parcel), l.Parcel.Edition, r.now, l.Expires, l.Returned))
}

// deliverLetter adds a letter, and has its recipient told.
func (r *round) deliverLetter(to world.CharacterID, l realmio.Letter) error {
	r.addLetter(to, l)
	var told bool
	err := r.tx.Run(stmt.New(`SELECT EXISTS (SELECT 1 FROM deliveries WHERE character_id = ? AND kind = ?)`,
		to, realmio.NewMail{}.Kind()).Into(&told))
	if err == nil && !told {
		_, err = r.deliver(to, realmio.NewMail{})
	}
	return err
}

// mailbox is what decides whether a character takes a letter from another. Its owner is 0 if that does not exist.
type mailbox struct {
	owner               world.CharacterID
	letters, fromSender int
	ignoresSender       bool
}

func (r *round) readMailbox(of realmio.Address, sender world.CharacterID) (box mailbox, err error) {
	which, key := `id = ?`, any(of.Character)
	if of.Name != "" {
		which, key = `name_key = ?`, saved.NameKey(of.Name)
	}
	var (
		contacts   jsonList[world.Contact]
		senderName string
	)
	err = r.tx.Run(stmt.New(`SELECT id, contacts, COALESCE((SELECT name FROM characters WHERE id = ?), ''),
			(SELECT COUNT(*) FROM mail WHERE recipient_id = c.id),
			(SELECT COUNT(*) FROM mail WHERE recipient_id = c.id AND sender_id = ? AND NOT returned)
		FROM characters AS c WHERE `+which, sender, sender, key,
	).Into(&box.owner, &contacts, &senderName, &box.letters, &box.fromSender))
	box.ignoresSender = slices.ContainsFunc(contacts, func(c world.Contact) bool {
		return c.Ignored && saved.NameKey(c.Name) == saved.NameKey(senderName)
	})
	return box, err
}

// ownMailbox reads that of the character on whose behalf the operation is made.
func (r *round) ownMailbox() (mailbox, error) {
	return r.readMailbox(realmio.Address{Character: r.character}, 0)
}

func sendLetter(r *round, op realmio.SendLetter) (any, error) {
	own, ownErr := r.ownMailbox()
	box, err := r.readMailbox(realmio.Address{Name: op.To}, r.character)
	answer := realmio.Handover{Deed: proto.Receipt_SEND, Parcel: op.Parcel}
	switch {
	case ownErr != nil || err != nil:
		return nil, cmp.Or(ownErr, err)
	case box.owner == 0:
		answer.Refusal = proto.Reason_NO_SUCH_CHARACTER
	case box.ignoresSender:
		answer.Refusal = proto.Reason_IGNORING
	case box.letters >= op.Limit || box.fromSender >= maxLettersFromOne:
		answer.Refusal = proto.Reason_MAILBOX_FULL
	case own.letters >= realmio.MaxLetters: // This one might come back too.
		answer.Refusal = proto.Reason_OWN_MAILBOX_FULL
	default:
		answer.Parcel = realmio.Parcel{}
		letter := realmio.Letter{Sender: r.character, Words: op.Words, Parcel: op.Parcel, Expires: r.now.Add(op.Lasts)}
		if err := r.deliverLetter(box.owner, letter); err != nil {
			return nil, err
		}
	}
	return nil, r.hand(r.character, answer)
}

func postLetter(r *round, op realmio.PostLetter) (any, error) {
	switch box, err := r.readMailbox(op.To, op.Author); {
	case err != nil:
		return nil, err
	case box.owner == 0:
		return nil, realmio.NoSuchCharacter
	case box.ignoresSender:
		return nil, realmio.Ignoring
	case box.letters >= realmio.MaxLetters:
		return nil, realmio.MailboxFull
	default:
		letter := realmio.Letter{Words: op.Words, Parcel: op.Parcel, Expires: r.now.Add(op.Lasts)}
		return nil, r.deliverLetter(box.owner, letter)
	}
}

func handleLetter(r *round, op realmio.HandleLetter) (any, error) {
	var found []realmio.Letter
	if err := r.tx.Run(selectLetters(&found, `mail.id = ? AND recipient_id = ?`, op.Letter, r.character)); err != nil {
		return nil, err
	}
	answer := realmio.Handover{Deed: op.Deed, ID: op.Letter}
	switch {
	case len(found) == 0:
		answer.Refusal = proto.Reason_NO_SUCH_LETTER
	case op.Deed == proto.Receipt_TAKE && !found[0].Parcel.Empty():
		answer.Parcel = found[0].Parcel
		r.tx.Add(stmt.New(`UPDATE mail SET holding = '', promised = '[]',
			expires = CASE WHEN expires = ? THEN ? ELSE expires END WHERE id = ?`,
			world.Never, r.now.Add(emptiedLasts), op.Letter))
	case op.Deed == proto.Receipt_SEND_BACK && found[0].GoesBack():
		if err := r.sendBack(found[0]); err != nil {
			return nil, err
		}
	case op.Deed != proto.Receipt_DELETE:
		answer.Refusal = proto.Reason_INVALID
	case !found[0].Parcel.Empty():
		answer.Refusal = proto.Reason_NOT_EMPTY
	default:
		r.deleteLetter(op.Letter)
	}
	return nil, r.hand(r.character, answer)
}

func (r *round) deleteLetter(id int64) { r.tx.Add(stmt.New(`DELETE FROM mail WHERE id = ?`, id)) }

// sendBack moves a letter from its recipient's mailbox to its sender's, where it is kept until it is taken.
func (r *round) sendBack(l realmio.Letter) error {
	r.deleteLetter(l.ID)
	return r.deliverLetter(l.Sender, realmio.Letter{
		Sender: l.Recipient, Words: realmio.Words{Subject: l.Subject, Text: l.Text}, Parcel: l.Parcel,
		Expires: world.Never, Returned: true,
	})
}

// keepParcel puts goods back in their letter if that is still there, and otherwise in a new one.
func keepParcel(r *round, op realmio.KeepParcel) (any, error) {
	own, err := r.ownMailbox()
	if err != nil {
		return nil, err
	} else if own.owner == 0 {
		return nil, r.discard(op.Parcel)
	}
	var letter int64
	err = r.tx.Run(stmt.New(`UPDATE mail SET holding = ?, promised = ?, edition = ?
		WHERE id = ? AND recipient_id = ? AND holding = '' AND promised = '[]' RETURNING id`,
		op.Parcel.Holding, promisedIn(op.Parcel), op.Parcel.Edition, op.Letter, r.character).Into(&letter))
	if err != nil {
		return nil, err
	}
	if letter == 0 {
		words := realmio.Words{Subject: "No room in your bag"}
		r.addLetter(r.character, realmio.Letter{Words: words, Parcel: op.Parcel, Expires: world.Never})
	}
	return nil, r.hand(r.character, realmio.Handover{Deed: proto.Receipt_KEEP, ID: letter})
}

// expireLetters deletes those with no goods, sends back those that can go back, and keeps the rest.
func expireLetters(r *round) error {
	var due []realmio.Letter
	err := r.tx.Run(selectLetters(&due, `expires <= ? ORDER BY expires, mail.id LIMIT ?`, r.now, expiriesAtOnce))
	for _, l := range due {
		switch {
		case err != nil:
			return err
		case l.Parcel.Empty():
			r.deleteLetter(l.ID)
		case l.GoesBack():
			err = r.sendBack(l)
		default:
			r.tx.Add(stmt.New(`UPDATE mail SET expires = ? WHERE id = ?`, world.Never, l.ID))
		}
	}
	return err
}
