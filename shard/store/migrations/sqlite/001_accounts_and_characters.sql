-- +goose Up
CREATE TABLE accounts (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  name          TEXT NOT NULL,
  name_key      TEXT NOT NULL,
  -- Bots have names of their own, so no person can take a bot's account.
  bot           INTEGER NOT NULL,
  password_hash TEXT NOT NULL,
  UNIQUE (name_key, bot)
) STRICT;

-- Times are realm milliseconds, and x and y are 256ths of a cell.
CREATE TABLE characters (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  account_id INTEGER NOT NULL REFERENCES accounts,
  name       TEXT NOT NULL,
  name_key   TEXT NOT NULL UNIQUE,
  bot        INTEGER NOT NULL,
  epoch      INTEGER NOT NULL,
  revision   INTEGER NOT NULL,
  map        TEXT NOT NULL,
  shard      INTEGER NOT NULL,
  x          INTEGER NOT NULL,
  y          INTEGER NOT NULL,
  facing     INTEGER NOT NULL,
  health     INTEGER NOT NULL,
  level      INTEGER NOT NULL,
  experience INTEGER NOT NULL,
  next_blow  INTEGER NOT NULL,
  calm_at    INTEGER NOT NULL,
  quiet_at   INTEGER NOT NULL
) STRICT;
CREATE INDEX characters_by_account ON characters (account_id);

-- One row: how often a server has started here, and the time of its last commit.
CREATE TABLE realm (
  starts INTEGER NOT NULL,
  time   INTEGER NOT NULL
) STRICT;
INSERT INTO realm VALUES (0, 0);
