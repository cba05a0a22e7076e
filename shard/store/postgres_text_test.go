package store

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzTextForPostgreSQL(f *testing.F) {
	f.Add("a\x00\xff\ufffd\U0010FE41é")
	f.Fuzz(func(t *testing.T, text string) {
		if stored := escape(text); !utf8.ValidString(stored) || strings.Contains(stored, "\x00") || unescape(stored) != text {
			t.Errorf("it is stored as %+q, and read as %+q", stored, unescape(stored))
		}
	})
}
