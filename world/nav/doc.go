// Package nav finds shortest walks, on one map and across a world of maps
// joined by warps and edges.
//
// A walk moves between neighbouring free cells. A straight step costs 1 and a
// diagonal step √2, and a diagonal step needs both cells beside it free.
// Stepping into a warp takes it, at no cost, so a walk goes round every warp
// that it does not mean to take. Standing in a warp does not take it.
// An [Edge] is crossed by a straight step off the map, which costs 1.
//
// A barrier is a cell that is blocked for a time, such as a closed door. See [Grid.WithBarriers].
//
// A [Grid] and an [Atlas] never change, and any number of goroutines may share
// them. A [Finder] holds the working memory of one search at a time, and
// belongs to one owner. It can be run a few cells at a time, which is how a
// tick keeps to its budget. A grid and an atlas are complete when they are made,
// so a search builds nothing that another could use, and its cost never depends on
// the searches before it.
package nav
