// Package differential has only tests. They generate programs from seeds, and compare what each computes here with
// what it computes in the reference interpreter, lua5.1.
//
// The programs stay clear of what Lua 5.1 leaves open: the order of pairs, the length of a list with gaps, the wording
// of errors, the sign of NaN, and variables that change while an expression uses them. No "for" has four expressions
// after its "in", which lua5.1 itself compiles wrongly.
package differential
