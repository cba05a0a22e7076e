package gateway

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/saved"
)

const minName, maxName = 2, 32 // in characters

// checkName returns the name of an account or a character as it is to be stored.
func checkName(name string) (string, error) {
	name = norm.NFC.String(name)
	if n := utf8.RuneCountInString(name); n < minName || n > maxName {
		return "", refusal(proto.Reason_BAD_NAME, fmt.Sprintf("a name has %d to %d characters", minName, maxName))
	}
	for i, r := range name {
		inside := i > 0 && (r == '-' || r == '_' || unicode.In(r, unicode.Mn, unicode.Mc))
		if saved.Invisible(r) || !inside && !unicode.In(r, unicode.Letter, unicode.Digit) {
			return "", refusal(proto.Reason_BAD_NAME,
				fmt.Sprintf("a name has letters, digits and, after the first, '-' and '_'; not %+q", r))
		}
	}
	return name, nil
}

func checkCharacterName(name string, bot bool) (string, error) {
	if strings.HasPrefix(saved.NameKey(name), proto.BotPrefix) != bot {
		return "", refusal(proto.Reason_BAD_NAME,
			fmt.Sprintf("the names of bots' characters start with %q, and no others do", proto.BotPrefix))
	}
	return checkName(name)
}
