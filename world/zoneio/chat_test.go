package zoneio

import (
	"strings"
	"testing"
)

func TestALineOfChatIsAsLongInEveryScript(t *testing.T) {
	for _, letter := range []string{"a", "я", "山", "😀"} {
		if longest := strings.Repeat(letter, 256); !ValidChatLine(longest) || ValidChatLine(longest+letter) {
			t.Errorf("the longest line of %s does not have 256 characters", letter)
		}
	}
}
