package store

import (
	"database/sql"
	"strings"
	"unicode/utf8"
)

// PostgreSQL refuses text with a NUL or with bytes that are not UTF-8, which Go and SQLite
// allow. So such a byte is stored as a private-use character: escapes plus the byte.
const escapes = 0x10FE00

func isEscape(r rune) bool { return r&^0xFF == escapes }

func escape(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == 0 || r == utf8.RuneError || isEscape(r) }) {
		return text
	}
	var out []byte
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == 0 || r == utf8.RuneError && size == 1 || isEscape(r) {
			r, size = escapes+rune(text[0]), 1
		}
		out, text = utf8.AppendRune(out, r), text[size:]
	}
	return string(out)
}

func unescape(text string) string {
	if !strings.ContainsFunc(text, isEscape) {
		return text
	}
	var out []byte
	for _, r := range text {
		if isEscape(r) {
			out = append(out, byte(r))
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out)
}

// unescaping is rows whose text is as it was given.
type unescaping struct{ cursor }

func (u unescaping) Scan(targets ...any) error {
	wrapped := make([]any, len(targets))
	for i, target := range targets {
		wrapped[i] = target
		if scanner, ok := target.(sql.Scanner); ok {
			wrapped[i] = unescapingScanner{scanner}
		}
	}
	err := u.cursor.Scan(wrapped...)
	for _, target := range targets {
		if text, ok := target.(*string); ok {
			*text = unescape(*text)
		}
	}
	return err
}

type unescapingScanner struct{ sql.Scanner }

func (u unescapingScanner) Scan(value any) error {
	if text, ok := value.(string); ok {
		value = unescape(text)
	}
	return u.Scanner.Scan(value)
}
