-- +goose Up
-- Changes of shared state that are saved, and wait to be applied. The data is JSON.
CREATE TABLE operations (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  kind         TEXT NOT NULL,
  data         TEXT NOT NULL,
  -- On whose behalf it is made: a character by its id or its name, or with neither the realm.
  character_id INTEGER NOT NULL,
  name         TEXT NOT NULL,
  -- What becomes of its outcome: '' for nothing, 'deliver', or 'keep' for a row of outcomes.
  outcome      TEXT NOT NULL
) STRICT;

-- What came of the latest operations that did not come from a shard.
CREATE TABLE outcomes (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  operation INTEGER NOT NULL UNIQUE,
  refusal   TEXT NOT NULL,
  data      TEXT NOT NULL
) STRICT;

-- JSON of which every shard has a copy. A game's own keys are in the space 'key'.
CREATE TABLE shared_values (
  space TEXT NOT NULL,
  name  TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (space, name)
) STRICT;

-- The latest things that every node must hear of. Its ids have no gaps, and are in the order of their commits.
CREATE TABLE feed (
  id   INTEGER PRIMARY KEY,
  data TEXT NOT NULL
) STRICT;

-- What waits for a character, or with 0 for the realm. A row is deleted in the commit that has its effects.
CREATE TABLE deliveries (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  character_id INTEGER NOT NULL,
  -- The node that has claimed one of the realm's, or 0.
  node         INTEGER NOT NULL DEFAULT 0,
  kind         TEXT NOT NULL,
  data         TEXT NOT NULL
) STRICT;
CREATE INDEX deliveries_by_character ON deliveries (character_id);

CREATE TABLE schedules (
  name     TEXT NOT NULL PRIMARY KEY,
  -- JSON that says what its times are.
  rule     TEXT NOT NULL,
  due      INTEGER NOT NULL,
  -- The delivery by which it last fired. It does not fire again while that waits.
  delivery INTEGER NOT NULL DEFAULT 0
) STRICT;
