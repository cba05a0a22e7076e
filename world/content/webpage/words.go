package webpage

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"

	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// words.json is the page's own table, which is compiled into the page too.
//
//go:embed words.json
var wordsJSON []byte

var english = sync.OnceValue(func() (words map[string]string) {
	_ = json.Unmarshal(wordsJSON, &words) // the page would not build if it were invalid
	return words
})

var (
	placeholder = regexp.MustCompile(`\{([^{}]*)\}`)
	pluralForms = []string{"zero", "one", "two", "few", "many", "other"}
	// openGroups are the starts of the keys that a world makes up.
	openGroups = []string{"game.", "choice.", "faction.", "slot."}
)

// Language is a world's texts in one language.
type Language struct {
	Tag language.Tag `json:"language"`
	// Words has each text's forms, by the plural category of Unicode's CLDR. Each has the form "other".
	Words map[string]map[string]string `json:"words"`
}

const wordsHeader = `# The words of the game's page. Name this file in world.toml, as in
#
#   [page]
#   words = { de = "page/de.toml" }
#
# A line that you remove keeps its English. {name} stands for a value. A text with a number can have plural forms:
#
#   "time.days" = { one = "{count} day", other = "{count} days" }
#
# "reason.buy.not_enough" takes the place of "reason.not_enough" for the command buy. In a text of "rebuff" or
# "trouble", {detail} is what the server or a script has said. You can add keys that start with "game." for your module,
# and name your choices, factions and slots with keys such as "choice.race", "faction.wild" and "slot.hand".
`

// WordsFile returns the page's own words, as a file for a world to change or translate.
func WordsFile() string {
	var file strings.Builder
	file.WriteString(wordsHeader)
	group := ""
	for _, key := range slices.Sorted(maps.Keys(english())) {
		if next, _, _ := strings.Cut(key, "."); next != group {
			group = next
			file.WriteString("\n")
		}
		fmt.Fprintf(&file, "%q = %q\n", key, english()[key])
	}
	return file.String()
}

func (r *reader) readLanguages(usual string, files map[string]string, at func(key ...string) Place) {
	const hint = `is not a language's code, such as "de" or "pt-BR"`
	first, err := language.Parse(usual)
	if err != nil {
		r.fail(at("language"), "page.language: %q %s", usual, hint)
	}
	languages := []Language{{Tag: first}}
	for _, code := range slices.Sorted(maps.Keys(files)) {
		tag, err := language.Parse(code)
		if err != nil {
			r.fail(at("words", code), "page.words: %q %s", code, hint)
			continue
		}
		i := slices.IndexFunc(languages, func(l Language) bool { return l.Tag == tag })
		if i < 0 {
			i, languages = len(languages), append(languages, Language{Tag: tag})
		} else if languages[i].Words != nil {
			r.fail(at("words", code), "page.words: the language %q has two files; keep one", tag)
		}
		languages[i].Words = r.readWords(files[code], at("words", code))
	}
	if languages[0].Words == nil && err == nil && !isEnglish(first) {
		r.fail(at("language"), "page.language: there are no words for %q; add words = { %s = \"FILE\" }", usual, first)
	}
	r.page.Languages = languages
}

func isEnglish(tag language.Tag) bool {
	base, _ := tag.Base()
	return base.String() == "en"
}

// wordsReader reads the file of one language.
type wordsReader struct {
	*reader
	file     string
	document *tomlfile.Document
	words    map[string]map[string]string
}

func (r *reader) readWords(file string, namedAt Place) map[string]map[string]string {
	w := wordsReader{reader: r, file: path.Clean(file), words: map[string]map[string]string{}}
	data, err := r.read(w.file, true)
	if err != nil {
		r.fail(namedAt, "page.words: %q %v", file, err)
		return w.words
	}
	var syntax *tomlfile.SyntaxError
	if w.document, syntax = tomlfile.Parse(data); syntax != nil {
		r.fail(Place{w.file, syntax.Line}, "%s", syntax.Message)
		return w.words
	}
	before := len(r.problems)
	w.readTable(nil, w.document.Values)
	slices.SortStableFunc(r.problems[before:], func(a, b Problem) int { return a.Line - b.Line })
	return w.words
}

// readTable takes "bag.empty" in quotes, without them, or as a key of the table [bag].
func (w wordsReader) readTable(keys tomlfile.Path, table map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		keys := append(slices.Clip(keys), name)
		key, at := strings.ToLower(strings.Join(keys, ".")), Place{w.file, w.document.Line(keys)}
		switch value := table[name].(type) {
		case string:
			w.addText(key, map[string]any{"other": value}, at)
		case map[string]any:
			if slices.ContainsFunc(pluralForms, func(form string) bool { return value[form] != nil }) {
				w.addText(key, value, at)
			} else {
				w.readTable(keys, value)
			}
		default:
			w.warn(at, "%q must be a text in quotes, so it is left out", key)
		}
	}
}

func (w wordsReader) addText(key string, values map[string]any, at Place) {
	forms, err := checkText(key, values)
	if w.words[key] != nil {
		err = errors.New("the file has it twice")
	}
	if err != nil {
		w.warn(at, "%q is left out: %v", key, err)
		return
	}
	w.words[key] = forms
}

func checkText(key string, values map[string]any) (forms map[string]string, err error) {
	original, isOwn := english()[key]
	if !isOwn && !slices.ContainsFunc(openGroups, func(start string) bool { return strings.HasPrefix(key, start) }) {
		if nearest, near := suggest.Nearest(key, slices.Sorted(maps.Keys(english()))); near {
			return nil, fmt.Errorf("the page has no such key; did you mean %q?", nearest)
		}
		return nil, errors.New(
			`the page has no such key; "worldserver words" lists them, and a module's start with "game."`)
	}
	if values["other"] == nil {
		return nil, errors.New(`a text with plural forms needs the form "other"`)
	}
	allowed := placeholder.FindAllString(original, -1)
	if strings.HasPrefix(key, "trouble.") || strings.HasPrefix(key, "rebuff.") {
		allowed = append(allowed, "{detail}")
	}
	allowed = slices.Compact(slices.Sorted(slices.Values(allowed)))
	forms = map[string]string{}
	for _, form := range slices.Sorted(maps.Keys(values)) {
		text, isText := values[form].(string)
		if !isText || !slices.Contains(pluralForms, form) {
			return nil, fmt.Errorf("%s is not a plural form with a text; the forms are %s",
				form, strings.Join(pluralForms, ", "))
		}
		for _, used := range placeholder.FindAllString(text, -1) {
			if isOwn && !slices.Contains(allowed, used) {
				return nil, fmt.Errorf("it has no placeholder %s; it has %s",
					used, cmp.Or(strings.Join(allowed, ", "), "none"))
			}
		}
		forms[form] = text
	}
	return forms, nil
}

// LanguagesFor returns the tables to look a text up in, best first, for an Accept-Language header. After them comes
// the page's own English.
func (p *Page) LanguagesFor(accepted string) []Language {
	var offered []language.Tag
	for _, l := range p.Languages {
		offered = append(offered, l.Tag)
	}
	wanted, _, _ := language.ParseAcceptLanguage(accepted) // one that is invalid wants nothing
	_, best, confidence := language.NewMatcher(offered).Match(wanted...)
	if confidence == language.No {
		best = 0
	}
	chosen := []Language{p.Languages[best]}
	base, _ := offered[best].Base()
	for i, l := range p.Languages {
		if i != best && l.Tag.String() == base.String() {
			chosen = append(chosen, l)
		}
	}
	if best != 0 && !isEnglish(offered[best]) {
		chosen = append(chosen, p.Languages[0])
	}
	return chosen
}
