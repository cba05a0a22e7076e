package store

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

// Names is those of some deleted accounts and their characters. Each of its methods that takes a text returns it
// without them, and unchanged if it has none.
type Names struct {
	// Both have an [Alias] by the key of a name.
	accounts, characters map[string]string
}

// NamesOf returns the names that some deletions must take out.
func NamesOf(deletions []Deletion) *Names {
	n := &Names{map[string]string{}, map[string]string{}}
	for _, d := range deletions {
		if !d.Account.Bot { // A person's account may have the same name, and nothing records a bot's.
			n.accounts[saved.NameKey(d.Account.Name)] = Alias(d.Account.ID)
		}
		for _, c := range d.Characters {
			n.characters[saved.NameKey(c.Name)] = Alias(d.Account.ID)
		}
	}
	return n
}

// Characters returns the keys of the characters' names.
func (n *Names) Characters() []string { return slices.Sorted(maps.Keys(n.characters)) }

// keyOf is [saved.NameKey], and much faster for ASCII, as a deletion reads whole tables.
func keyOf(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return saved.NameKey(name)
	}
	return strings.ToLower(name)
}

// account is for a text that is the name of an account.
func (n *Names) account(text string) string { return cmp.Or(n.accounts[keyOf(text)], text) }

// character is for a text that is the name of a character.
func (n *Names) character(text string) string { return cmp.Or(n.characters[keyOf(text)], text) }

func (n *Names) hasCharacter(name string) bool { return n.characters[keyOf(name)] != "" }

// words is for a text that a person has written, in which any whole word may be a name.
func (n *Names) words(text string) string {
	inWord := func(r rune) bool {
		return unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.Join_Control) || strings.ContainsRune("-_#", r)
	}
	var result strings.Builder
	for {
		start := strings.IndexFunc(text, inWord)
		if start < 0 {
			return result.String() + text
		}
		result.WriteString(text[:start])
		text = text[start:]
		end := strings.IndexFunc(text, func(r rune) bool { return !inWord(r) })
		if end < 0 {
			end = len(text)
		}
		result.WriteString(n.account(n.character(text[:end])))
		text = text[end:]
	}
}

// request is for the method and path of an admin request. Only the part that is a name changes, so that a player who
// is called "ban" cannot blank the log.
func (n *Names) request(text string) string {
	parts := strings.Split(text, "/")
	for i := 1; i < len(parts); i++ {
		switch parts[i-1] {
		case "accounts": // A bot's account goes by its character's name.
			parts[i] = n.character(n.account(parts[i]))
		case "characters":
			parts[i] = n.character(parts[i])
		}
	}
	return strings.Join(parts, "/")
}

// kindFields is the fields of admin requests that name something of the world's or the server's, and never a player.
var kindFields = []string{"item", "mob", "map", "role", "for", "node", "scope"}

// feedEntry is for a row of the feed. A node that has yet to read it must not be given a value that was never set.
func (n *Names) feedEntry(text string) string {
	if n.body(text) == text {
		return text
	}
	return `{"Forgotten":true}`
}

// body is for the JSON of an admin request, or of its outcome.
func (n *Names) body(text string) string {
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return n.words(text)
	}
	changed := false
	value = replaceTexts(value, func(was string) string {
		is := n.words(was)
		changed = changed || is != was
		return is
	})
	if !changed {
		return text
	}
	encoded, _ := json.Marshal(value) // It has just been decoded.
	return string(encoded)
}

func replaceTexts(value any, replace func(string) string) any {
	switch value := value.(type) {
	case string:
		return replace(value)
	case []any:
		for i := range value {
			value[i] = replaceTexts(value[i], replace)
		}
	case map[string]any:
		for field := range value {
			if !slices.Contains(kindFields, field) {
				value[field] = replaceTexts(value[field], replace)
			}
		}
	}
	return value
}

// outcome is for [StaffAction.Outcome].
func (n *Names) outcome(text string) string {
	if caveat, ok := strings.CutPrefix(text, "ok"); ok {
		return "ok" + n.words(caveat)
	}
	return n.words(text)
}

// contacts is for a list of friends and of the ignored.
func (n *Names) contacts(text string) string {
	var list jsonList[world.Contact]
	return rewrite(text, `"name"`, &list, func() (changed bool) {
		list, changed = saved.WithoutContacts(list, n.hasCharacter)
		return changed
	})
}

// goods is for a list of stacks.
func (n *Names) goods(text string) string {
	var list stacks
	return rewrite(text, `"maker"`, &list, func() (changed bool) {
		list, changed = saved.WithoutMakers(list, n.hasCharacter)
		return changed
	})
}

// containers is for a list of those.
func (n *Names) containers(text string) string {
	var list containers
	return rewrite(text, `"maker"`, &list, func() (changed bool) {
		list, changed = saved.ContainersWithoutMakers(list, n.hasCharacter)
		return changed
	})
}

// rewrite reads a column's JSON into a value, if it has a field, and returns it as change has left it.
func rewrite(text, field string, value interface {
	sql.Scanner
	driver.Valuer
}, change func() (changed bool),
) string {
	if !strings.Contains(text, field) {
		return text
	}
	if err := value.Scan(text); err != nil {
		return text // One damaged row must not hold up every deletion.
	}
	if changed := change(); !changed {
		return text
	}
	encoded, _ := value.Value() // It has just been decoded.
	return encoded.(string)
}
