package content

import "github.com/tickhold/tickhold/world/tomlfile"

// maxComparisons is how many valid names one load compares with wrong ones, in search of what was meant.
// A file that is left out can make thousands of names wrong, and the first few suggestions show that.
const maxComparisons = 200_000

// nameIndex finds names, and suggests others for wrong ones, in a time that does not grow with their product.
type nameIndex struct {
	kinds       map[[2]string]bool // by thing and kind
	indexed     map[string]int     // by thing: how many of the loader's kinds are in kinds
	comparisons int
}

// defines reports whether the world has a kind of a thing, of those read so far.
func (l *loader) defines(thing, kind string) bool {
	index := &l.names
	if index.kinds == nil {
		index.kinds, index.indexed = map[[2]string]bool{}, map[string]int{}
	}
	for _, added := range l.kinds[thing][index.indexed[thing]:] {
		index.kinds[[2]string{thing, added}] = true
	}
	index.indexed[thing] = len(l.kinds[thing])
	return index.kinds[[2]string{thing, kind}]
}

// mayCompare reports whether a wrong name may still be compared with so many valid ones, and counts them.
func (l *loader) mayCompare(count int) bool {
	l.names.comparisons += count
	return l.names.comparisons-count < maxComparisons
}

// suggest is [tomlfile.Suggest] until maxComparisons is reached.
func (l *loader) suggest(name string, valid []string) string {
	if !l.mayCompare(len(valid)) {
		return ""
	}
	return tomlfile.Suggest(name, valid)
}
