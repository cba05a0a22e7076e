package loader

import (
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/suggest"
)

// maxComparisons is how many valid names one load compares with wrong ones, in search of what was meant.
// A file that is left out can make thousands of names wrong, and the first few suggestions show that.
const maxComparisons = 200_000

// nameIndex has the kinds of each thing, such as "mob". It checks references to them, and suggests valid names
// for wrong ones, in linear time.
type nameIndex struct {
	report *Report

	kinds       map[string][]string // by thing, in the order of reading
	defined     map[content.Name]bool
	sources     map[any]locator // where each NPC, quest and class is defined
	oldNames    []oldName
	comparisons int
}

func (n *nameIndex) add(thing string, kinds ...string) {
	n.kinds[thing] = append(n.kinds[thing], kinds...)
	for _, kind := range kinds {
		n.defined[content.Name{Thing: thing, Kind: kind}] = true
	}
}

// mayCompare reports whether a wrong name may still be compared with so many valid ones, and counts them.
func (n *nameIndex) mayCompare(count int) bool {
	n.comparisons += count
	return n.comparisons-count < maxComparisons
}

// suggest is [suggest.Hint] until maxComparisons is reached.
func (n *nameIndex) suggest(name string, valid []string) string {
	if !n.mayCompare(len(valid)) {
		return ""
	}
	return suggest.Hint(name, valid)
}

// checkReference turns a kind into a [content.Key], and reports it if the world does not define it.
func (n *nameIndex) checkReference(thing string, kind *string, at source) {
	typed := *kind
	*kind = content.Key(typed)
	if !n.report.unread[thing] && !n.defined[content.Name{Thing: thing, Kind: *kind}] {
		n.report.add(Error, at, "there is no %s %q%s", thing, typed, n.suggest(typed, n.kinds[thing]))
	}
}

func (n *nameIndex) noteOldNames(thing, kind string, names []string, at source) {
	for _, typed := range names {
		old := content.Name{Thing: thing, Kind: content.Key(typed)}
		n.oldNames = append(n.oldNames, oldName{old, typed, content.Key(kind), at})
	}
}
