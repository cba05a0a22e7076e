package game

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/rules/chat"
)

// OnBehalfOf says whose words the rest of this handler passes to [Tx.Say], [Tx.Tell] and [Tx.Send]: a character's,
// or with 0 the game's own. A character's words reach nobody else while it is muted, and never those who ignore it.
// The handler of a chat command or of a message starts on behalf of its sender, and any other on the game's.
func (tx *Tx) OnBehalfOf(id ID) error {
	switch e := tx.open().read(id); {
	case id == 0:
		tx.author = chat.Author{}
	case e == nil || !isCharacter(e):
		return ErrGone
	default:
		tx.author = chat.Author{ID: e.ID, InData: true}
	}
	return nil
}

// Muted reports whether an entity is a character whose account may not chat.
func (tx *Tx) Muted(id ID) bool {
	r := tx.open()
	e := r.read(id)
	return e != nil && r.features.Chat.Muted(e)
}

// Ignores reports whether a character ignores the one with a name, who may be anywhere.
func (tx *Tx) Ignores(id ID, name string) bool {
	r := tx.open()
	e := r.read(id)
	return e != nil && isCharacter(e) && r.features.Chat.IgnoresName(e.Body, name)
}

// authorOfData returns the author whose words may be in the data that the handler passes on.
func (tx *Tx) authorOfData() chat.Author {
	if tx.author.InData {
		return tx.author
	}
	return chat.Author{}
}

// checkPost refuses to put lasting text before others, if it may be the words of a character that is muted.
func (tx *Tx) checkPost(hasText bool) error {
	if hasText && !tx.open().features.Chat.MayPost(tx.authorOfData()) {
		return Refusal(proto.Reason_MUTED)
	}
	return nil
}
