package postgres

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzTextForPostgreSQL(f *testing.F) {
	f.Add("a\x00\xff\ufffd\U0010FE41é")
	f.Fuzz(func(t *testing.T, text string) {
		stored := escape(text)
		read := string(unescape([]byte(stored)))
		if !utf8.ValidString(stored) || strings.Contains(stored, "\x00") || read != text {
			t.Errorf("it is stored as %+q, and read as %+q", stored, read)
		}
	})
}

// Names are looked up by their stored form, so that must stay as docs/postgresql.md gives it.
func TestTheStoredFormOfText(t *testing.T) {
	for text, want := range map[string]string{
		"é\uFFFD\U0010FFFD": "é\uFFFD\U0010FFFD",
		"a\x00\uFFFD\xff":   "a\U0010FE00\uFFFD\U0010FEFF",
		"\U0010FE41":        "\U0010FEF4\U0010FE8F\U0010FEB9\U0010FE81",
	} {
		if got := escape(text); got != want {
			t.Errorf("%+q is stored as %+q, want %+q", text, got, want)
		}
	}
}
