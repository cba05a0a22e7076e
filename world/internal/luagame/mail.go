package luagame

import (
	"bytes"
	"encoding/json"

	"github.com/tickhold/tickhold/world/game"
)

var mailFunctions = map[string]function{"mail": sendMail}

// attachments is a list that may also be an empty table, which Lua cannot tell from a list.
type attachments []game.Attachment

func (a *attachments) UnmarshalJSON(text []byte) error {
	if string(text) == "{}" {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*[]game.Attachment)(a))
}

func sendMail(c call) results {
	var letter struct {
		game.Letter
		Items attachments `json:"items"`
	}
	c.table(1, &letter, "{to = name, id = id, from = text, subject = text, text = text, gold = whole number, "+
		"items = {{item = kind, count = whole number, instance = table}}}")
	letter.Letter.Items = letter.Items
	return c.act(c.tx.Mail(letter.Letter, c.reply(2)))
}
