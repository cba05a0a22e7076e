package realmio

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/saved"
)

const (
	// MaxSubject is the characters of a subject, and of what the game calls itself.
	MaxSubject = 64
	// MaxLetterText is in characters too.
	MaxLetterText = 500
	// MaxAttachments is how many goods a letter may have. Each instance counts as one.
	MaxAttachments = 12
	// LettersOnPage is how many one question reads. So many of the longest fit in a frame.
	LettersOnPage = 4
	// MaxLetters is how many a mailbox takes from the game. It takes its owner's own goods even beyond that.
	MaxLetters = 1000
)

// The refusals of a [PostLetter].
const (
	MailboxFull Refusal = "mailbox_full"
	Ignoring    Refusal = "ignoring"
)

// Words is what is written in a letter.
type Words struct {
	// From is what the game calls itself. A character's letter has none.
	From    string `json:",omitempty"`
	Subject string `json:",omitempty"`
	Text    string `json:",omitempty"`
}

// Check returns what is wrong with the words. plain replaces whatever a line of text may not have.
func (w Words) Check(plain func(string) string) error {
	for _, part := range []struct {
		name, text string
		most       int
	}{
		{"sender", w.From, MaxSubject}, {"subject", w.Subject, MaxSubject},
		{"text", strings.ReplaceAll(w.Text, "\n", " "), MaxLetterText},
	} {
		if n := utf8.RuneCountInString(part.text); n > part.most {
			return fmt.Errorf("the %s of a letter has at most %d characters, not %d", part.name, part.most, n)
		} else if plain(part.text) != part.text {
			return fmt.Errorf("the %s of a letter must be UTF-8 without control characters", part.name)
		}
	}
	return nil
}

// Blank reports whether there is nothing to read.
func (w Words) Blank() bool { return strings.TrimSpace(w.Subject+w.Text) == "" }

// SendLetter is the operation by which a character writes to another. It is answered by a [Handover], as are all
// operations of characters on mail and the market.
type SendLetter struct {
	To string
	Words
	Parcel Parcel `json:",omitzero"`
	Lasts  time.Duration
	// Limit is how many letters the recipient may have.
	Limit int
}

// Kind implements [Message].
func (SendLetter) Kind() string { return "send_letter" }

// PostLetter is the operation by which the game or an operator writes to a character. Its goods are only promised.
type PostLetter struct {
	To Address
	Words
	Parcel Parcel `json:",omitzero"`
	Lasts  time.Duration
	// Author is the character whose words may be in it, or 0.
	Author saved.CharacterID `json:",omitempty"`
	Reply  Reply             `json:",omitzero"`
}

// Kind implements [Message].
func (PostLetter) Kind() string { return "post_letter" }

// HandleLetter is the operation by which a character takes the goods of a letter, sends it back or deletes it.
type HandleLetter struct {
	Deed   proto.Receipt_Deed
	Letter int64
}

// Kind implements [Message].
func (HandleLetter) Kind() string { return "handle_letter" }

// KeepParcel is the operation that puts in a character's mailbox what has not fitted in its bag.
type KeepParcel struct {
	Parcel Parcel
	// Letter is the one that it was taken from, or 0.
	Letter int64 `json:",omitempty"`
}

// Kind implements [Message].
func (KeepParcel) Kind() string { return "keep_parcel" }

// NewMail is the delivery that tells a character of letters. At most one waits for it.
type NewMail struct{}

// Kind implements [Message].
func (NewMail) Kind() string { return "new_mail" }

// ListLetters is the question of what is in the asker's mailbox. Its outcome has a list of [Letter], with one more
// than a page if another page follows.
type ListLetters struct{ Page uint32 }

// Kind implements [Message].
func (ListLetters) Kind() string { return "list_letters" }

// Letter is one in a mailbox.
type Letter struct {
	ID        int64
	Recipient saved.CharacterID
	// Sender is 0 for the game, and for a character that has been deleted. Otherwise From is its name.
	Sender saved.CharacterID
	Words
	Parcel        Parcel
	Sent, Expires clock.Time
	Returned      bool
}

// GoesBack reports whether it has goods that its sender would get back.
func (l Letter) GoesBack() bool { return l.Sender != 0 && !l.Returned && !l.Parcel.Empty() }
