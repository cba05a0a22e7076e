package event

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/content"
)

// CheckAnswer puts the names in the page in lower case, and returns an error if that is too large to send.
func (e *Talk) CheckAnswer() error {
	page := &e.Page
	page.Says, page.Choices = strings.ToValidUTF8(page.Says, "\uFFFD"), slices.Clone(page.Choices)
	fits := len(page.Says) <= content.MaxSpeech && len(page.Choices) <= content.MaxChoices
	for i := range page.Choices {
		c := &page.Choices[i]
		c.Text, c.Page = strings.ToValidUTF8(c.Text, "\uFFFD"), content.Key(c.Page)
		c.Event, c.After = content.Key(c.Event), content.Key(c.After)
		fits = fits && len(c.Text) <= content.MaxLine
	}
	if !fits {
		return fmt.Errorf("a page has a text of at most %d bytes, and at most %d choices of %d bytes",
			content.MaxSpeech, content.MaxChoices, content.MaxLine)
	}
	return nil
}
