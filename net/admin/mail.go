package admin

import (
	"net/http"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Letter is the body of a request to send mail. It needs a subject, a text, gold or items.
type Letter struct {
	// From is what the game calls itself.
	From    string `json:"from,omitempty"`
	Subject string `json:"subject,omitempty"`
	Text    string `json:"text,omitempty"`
	Gold    int64  `json:"gold,omitempty"`
	Items   []Gift `json:"items,omitempty"`
}

// Mailed answers a request to send mail, once the letter is in its mailbox.
type Mailed struct {
	Name string `json:"name"`
}

func (m Mailed) String() string { return "Sent a letter to " + m.Name + "." }

func (a *characterAPI) prepareLetter(r *http.Request, in Letter) (none store.Submission, err error) {
	w := a.World()
	op := realmio.PostLetter{
		Words: realmio.Words{From: in.From, Subject: in.Subject, Text: in.Text}, Lasts: w.Mail.Expires,
	}
	if !w.Mail.Exist() {
		return none, refuse(http.StatusConflict, "the world has no mailboxes; add the table [mail] to world.toml")
	}
	if err := op.Check(zoneio.OneLine); err != nil {
		return none, refuse(http.StatusBadRequest, "%v", err)
	}
	if op.Parcel, err = in.parcel(w); err != nil {
		return none, err
	}
	if op.Blank() && op.Parcel.Empty() {
		return none, refuse(http.StatusBadRequest, "a letter needs a subject, a text, gold or items")
	}
	c, err := a.lookUp(r)
	op.To.Character = c.ID
	return store.Submission{Message: op}, err
}

func (l Letter) parcel(w *content.World) (realmio.Parcel, error) {
	parcel, wanted := realmio.Parcel{Edition: w.Edition()}, l.Items
	if l.Gold != 0 {
		wanted = append([]Gift{{content.Gold, &l.Gold}}, wanted...)
	}
	if len(wanted) > realmio.MaxAttachments {
		return parcel, refuse(http.StatusBadRequest,
			"a letter takes up to %d kinds of goods, not %d", realmio.MaxAttachments, len(wanted))
	}
	for _, gift := range wanted {
		op, err := creation(zoneio.Give, "item", itemKinds(w), gift.Item, gift.Count)
		if err != nil {
			return parcel, err
		} else if op.Count > saved.MaxGold {
			return parcel, refuse(http.StatusBadRequest,
				"the count must be at most %d, not %d", int64(saved.MaxGold), op.Count)
		}
		parcel.Goods = append(parcel.Goods, saved.Stack{Item: op.Text, Count: op.Count})
	}
	return parcel, nil
}

func answerLetter(r *http.Request, _ Letter, outcome realmio.Outcome) (Mailed, error) {
	name := r.PathValue("name")
	if outcome.Refusal == realmio.MailboxFull {
		return Mailed{}, refuse(http.StatusConflict,
			"nothing was sent, as %s has %d letters already; try later, with a new key", name, realmio.MaxLetters)
	}
	return Mailed{name}, refusalOf(r, outcome)
}
