-- +goose Up
-- These are those of SQLite's format 10, whose file describes them.
CREATE TABLE account_skeletons (
  owner    bigint PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
  skeleton text COLLATE "C" NOT NULL,
  twin     bigint NOT NULL,
  UNIQUE (skeleton, twin)
);

CREATE TABLE character_skeletons (
  owner    bigint PRIMARY KEY REFERENCES characters ON DELETE CASCADE,
  skeleton text COLLATE "C" NOT NULL,
  twin     bigint NOT NULL,
  UNIQUE (skeleton, twin)
);
