// Package world is the rules of the game. A [Zone] holds the entities of one
// shard, and [Zone.Step] is the only way to change them: it takes the time and
// a list of inputs, and returns what to save, to send and to report.
//
// A zone has no goroutines, locks, I/O or wall clock, and its generator is
// seeded, so the same inputs always give the same outputs.
//
// A step does these things in order:
//
//  1. moves everyone who is moving;
//  2. applies the inputs, one at a time;
//  3. fires the timers that are due: mobs, the dead, scripts, regeneration and saves;
//  4. revives the bots whose turn has come, and removes expired corpses;
//  5. searches for paths, within a budget;
//  6. copies out saves and builds views;
//  7. removes the entities that left.
//
// Scripts are told what has happened after each move of all, each input and each timer.
//
// Entities name each other by [EntityID], and look the id up when they act. From
// the moment that an entity leaves, its id resolves to nothing.
package world
