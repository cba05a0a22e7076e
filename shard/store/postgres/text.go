package postgres

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// PostgreSQL refuses text with a NUL or with bytes that are not UTF-8, which Go and SQLite allow. So such a byte is
// stored as the private-use character firstEscape plus the byte, and so is each byte of such a character.
const firstEscape, escapePrefix = 0x10FE00, "\xF4\x8F"

var (
	escaped    = regexp.MustCompile(`[\x{10FE00}-\x{10FEFF}]`)
	unstorable = regexp.MustCompile(`[\x00\x{FFFD}\x{10FE00}-\x{10FEFF}]`) // U+FFFD matches an invalid byte
)

func escape(text string) string {
	if utf8.ValidString(text) && !strings.Contains(text, "\x00") && !strings.Contains(text, escapePrefix) {
		return text
	}
	return unstorable.ReplaceAllStringFunc(text, func(char string) (stored string) {
		if char == "\uFFFD" {
			return char
		}
		for _, b := range []byte(char) {
			stored += string(firstEscape + rune(b))
		}
		return stored
	})
}

func unescape(text []byte) []byte {
	return escaped.ReplaceAllFunc(text, func(char []byte) []byte { return []byte{byte(bytes.Runes(char)[0])} })
}

// unescapingRows is rows whose text is as it was before it was stored.
type unescapingRows struct{ pgx.Rows }

func (r unescapingRows) Scan(targets ...any) error {
	hasEscape := func(value []byte) bool { return bytes.Contains(value, []byte(escapePrefix)) }
	if !slices.ContainsFunc(r.RawValues(), hasEscape) {
		return r.Rows.Scan(targets...) // This keeps its scan plans from row to row.
	}
	values := slices.Clone(r.RawValues())
	for i, column := range r.FieldDescriptions() {
		if column.DataTypeOID == pgtype.TextOID && hasEscape(values[i]) {
			values[i] = unescape(values[i])
		}
	}
	return pgx.ScanRow(r.Conn().TypeMap(), r.FieldDescriptions(), values, targets...)
}
