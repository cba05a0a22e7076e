package event

import "encoding/json"

// MailResult says whether a handler's letter is in its mailbox. Its subject is the Name that the handler gave. It
// succeeds exactly once, as a [RealmResult] does.
type MailResult struct {
	// ID is the character that the reply is for, or 0 for the realm.
	ID   ID              `lua:"id"`
	Name string          `lua:"name"`
	Data json.RawMessage `lua:"data"`
	// Refusal says why it is not OK.
	OK      bool   `lua:"ok"`
	Refusal string `lua:"refusal"`
}

// Topic implements [Event].
func (e MailResult) Topic() Topic { return Topic{"mail_result", e.Name, HasSubject | Refusable} }
