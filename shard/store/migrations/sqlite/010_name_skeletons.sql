-- +goose Up
-- Names that a reader cannot tell apart have the same skeleton. Only the server can compute one, so each start adds
-- those that are missing. Bots have none.
--
-- twin is 0 for a new name, so that no two of those share a skeleton. For a name that was there before, and is kept
-- whatever it looks like, it is the owner's id.
CREATE TABLE account_skeletons (
  owner    INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
  skeleton TEXT NOT NULL,
  twin     INTEGER NOT NULL,
  UNIQUE (skeleton, twin)
) STRICT;

CREATE TABLE character_skeletons (
  owner    INTEGER PRIMARY KEY REFERENCES characters ON DELETE CASCADE,
  skeleton TEXT NOT NULL,
  twin     INTEGER NOT NULL,
  UNIQUE (skeleton, twin)
) STRICT;
