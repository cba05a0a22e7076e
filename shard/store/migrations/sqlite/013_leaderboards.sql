-- +goose Up
-- Each row is one season of one leaderboard.
CREATE TABLE leaderboards (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  -- Such as 'higher:kills'. It is NULL once the season has ended, while its scores are being deleted.
  name     TEXT UNIQUE,
  season   INTEGER NOT NULL,
  -- JSON of what the world declares, or '{}' if the world no longer has it.
  rule     TEXT NOT NULL,
  -- When a round next has to end it, or to delete some of its scores.
  due      INTEGER NOT NULL,
  -- The delivery of the last season's standings. No schedule ends this one while that waits.
  delivery INTEGER NOT NULL,
  -- How many scores it has, and how many times one was set.
  size     INTEGER NOT NULL,
  serial   INTEGER NOT NULL
) STRICT;

CREATE TABLE leaderboard_scores (
  board        INTEGER NOT NULL,
  -- Text that sorts by rank: the score, and then the board's serial at the time that it was set.
  place        TEXT NOT NULL,
  character_id INTEGER NOT NULL,
  score        INTEGER NOT NULL,
  PRIMARY KEY (board, place)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX leaderboard_scores_by_character ON leaderboard_scores (character_id, board);

-- How many scores lie from one place up to the start of the next range. A board's first range starts at ''.
CREATE TABLE leaderboard_ranges (
  board INTEGER NOT NULL,
  start TEXT NOT NULL,
  size  INTEGER NOT NULL,
  PRIMARY KEY (board, start)
) STRICT, WITHOUT ROWID;
