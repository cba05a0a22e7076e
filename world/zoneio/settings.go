package zoneio

import "time"

// Settings is what an operator may change while a zone runs.
type Settings struct {
	Death DeathConfig
	// ShardCooldown is the least time between two changes of shard that a client asks for.
	ShardCooldown time.Duration
	// ViewBytes is what a client's views may spend on entities in a second, or 0 for no limit.
	ViewBytes int
	// Frozen keeps items and gold from being made or moved.
	Frozen bool
	// OperationsBehind keeps the state that the realm shares from being changed.
	OperationsBehind bool
}

// DeathConfig is an operator's settings for death. The world has the rules of the game.
type DeathConfig struct {
	// PreventCorpses makes a living ghost of a bot that would die. It runs for
	// FakeRun, and is then brought back.
	PreventCorpses bool
	FakeRun        time.Duration
	CorpseExpiry   time.Duration
	// SafeTracking keeps a corpse that is in use, for up to PinTimeout.
	SafeTracking bool
	PinTimeout   time.Duration
	// At most Batch bots are revived in any span of Throttle.
	Throttle time.Duration
	Batch    int
	// Patience is what the watchdog allows a bot beyond what its state needs.
	Patience time.Duration
}
