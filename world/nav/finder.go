package nav

// Finder runs one search at a time: start it with [Finder.StartPath] or
// [Finder.StartRoute], then call [Finder.Run] until it is done. The zero value
// is ready to use.
type Finder struct {
	path  pathSearch
	route routeSearch

	// run does up to budget units of the current search.
	run    func(f *Finder, budget int) (spent int, done bool)
	length Length
}

// Run works on the current search until it is done or has visited about budget
// cells, and returns how many it visited.
func (f *Finder) Run(budget int) (spent int, done bool) { return f.run(f, budget) }

// Length returns the length of the walk that a finished search found.
func (f *Finder) Length() (length Length, found bool) { return f.length, f.length != unreached }

func finished(*Finder, int) (spent int, done bool) { return 0, true }
