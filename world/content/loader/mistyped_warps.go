package loader

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/tiled"
)

// A mistyped warp is distinguished from other events of its class by its command, which is the words that
// tiled.warp.pattern has before its first group.

var (
	commandWord = regexp.MustCompile(`[\pL_][\pL\pN_]*`)
	mapWord     = regexp.MustCompile(`[\pL\pN_./-]+`)
)

// commandsOf returns the words of each way to spell a pattern's command.
func commandsOf(pattern *regexp.Regexp) (commands [][]string) {
	head, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil || head.Op != syntax.OpConcat {
		return nil
	}
	head.Sub = head.Sub[:max(slices.IndexFunc(head.Sub, hasWarpGroup), 0)]
	for _, text := range spellings(head) {
		if words := commandWord.FindAllString(text, -1); words != nil {
			commands = append(commands, words)
		}
	}
	return commands
}

func hasWarpGroup(part *syntax.Regexp) bool {
	return slices.Contains(warpGroups[:], part.Name) || slices.ContainsFunc(part.Sub, hasWarpGroup)
}

// spellings returns some texts that a part of a pattern stands for, with a space for whatever is not spelled out.
func spellings(part *syntax.Regexp) (texts []string) {
	const most = 64
	switch part.Op {
	case syntax.OpLiteral:
		return []string{string(part.Rune)}
	case syntax.OpEmptyMatch:
		return []string{""}
	case syntax.OpCharClass:
		if len(part.Rune) > 0 && len(part.Rune) <= 4 && part.Rune[0] == part.Rune[1] { // such as [Ww]
			return []string{string(part.Rune[0])}
		}
	case syntax.OpQuest:
		return append(spellings(part.Sub[0]), "")
	case syntax.OpAlternate, syntax.OpCapture:
		for _, choice := range part.Sub {
			texts = append(texts, spellings(choice)...)
		}
		return texts
	case syntax.OpConcat:
		texts = []string{""}
		for _, next := range part.Sub {
			var longer []string
			for _, end := range spellings(next) {
				for _, start := range texts {
					longer = append(longer, start+end)
				}
			}
			texts = longer[:min(len(longer), most)]
		}
		return texts
	}
	return []string{" "}
}

// nearWarp returns an error if one of an object's properties nearly matches the pattern.
func (r *warpReader) nearWarp(o tiled.Object) error {
	if class := r.manifest.Tiled.Warp.Class; r.pattern == nil || class != "" && !hasClass(o, class) {
		return nil
	}
	for _, p := range o.Properties {
		for line := range strings.Lines(p.Value) {
			if r.nearlyMatches(strings.TrimSpace(line)) {
				return fmt.Errorf("its property %q is %.100q, which nearly matches tiled.warp.pattern", p.Name, p.Value)
			}
		}
	}
	return nil
}

// nearlyMatches holds for a text that has the command but not the rest, or the rest after a mistyped command.
// Where the pattern has no command, it holds for a map's name with a number after it.
func (r *warpReader) nearlyMatches(text string) bool {
	const digits, longest = "0123456789", 200
	if len(r.commands) == 0 {
		name := mapWord.FindString(text)
		rest, first := strings.CutPrefix(text, name)
		return first && strings.ContainsAny(rest, digits) && r.maps.findMap(name) != nil
	}
	return slices.ContainsFunc(r.commands, func(command []string) bool {
		words := commandWord.FindAllStringIndex(text, len(command))
		if len(words) < len(command) {
			return false
		}
		corrected, typos := text, 0
		for i, at := range slices.Backward(words) {
			typed := text[at[0]:min(at[1], at[0]+longest)]
			typos += levenshtein.ComputeDistance(content.Key(typed), content.Key(command[i]))
			corrected = corrected[:at[0]] + command[i] + corrected[at[1]:]
		}
		if typos > 0 {
			return typos <= min(1+len(strings.Join(command, ""))/4, 2) && r.namesAMap(corrected)
		}
		// A sentence may begin with the same word as a command, but seldom goes on like one.
		rest := text[words[len(words)-1][1]:]
		return strings.ContainsAny(rest, digits) || len(strings.Fields(rest)) < 2 ||
			r.maps.findMap(mapWord.FindString(rest)) != nil
	})
}

// namesAMap reports whether a text matches the pattern, with a map that exists.
func (r *warpReader) namesAMap(text string) bool {
	match := r.pattern.FindStringSubmatch(text)
	return match != nil && r.maps.findMap(match[r.pattern.SubexpIndex("map")]) != nil
}
