-- +goose Up
ALTER TABLE characters ADD gold  INTEGER NOT NULL DEFAULT 0;
-- A JSON list of {"item", "count", "worn"}, one for each slot.
ALTER TABLE characters ADD items TEXT NOT NULL DEFAULT '[]';

-- A holder's kind is '' for nowhere, 'character', 'ground' or 'lost'. Its id is
-- that of the character or the shard.
CREATE TABLE ledger (
  id        INTEGER PRIMARY KEY,
  time      INTEGER NOT NULL,
  item      TEXT NOT NULL,
  count     INTEGER NOT NULL,
  from_kind TEXT NOT NULL,
  from_id   INTEGER NOT NULL,
  to_kind   TEXT NOT NULL,
  to_id     INTEGER NOT NULL,
  cause     TEXT NOT NULL
) STRICT;
CREATE INDEX ledger_by_time ON ledger (time);

-- These two outlast the rows of the ledger.
CREATE TABLE ledger_totals (
  item      TEXT PRIMARY KEY,
  made      INTEGER NOT NULL,
  destroyed INTEGER NOT NULL,
  lost      INTEGER NOT NULL
) STRICT;
CREATE TABLE ground (
  shard INTEGER NOT NULL,
  item  TEXT NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (shard, item)
) STRICT;
