-- +goose Up
-- life is 0 alive, 1 dead, 2 a ghost on its way to the graveyard, 3 a ghost.
-- The other columns are the record of the character's latest death.
ALTER TABLE characters ADD life            INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD deaths          INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD death_repeats   INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD died_at         INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD death_map       TEXT    NOT NULL DEFAULT '';
ALTER TABLE characters ADD death_shard     INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD death_x         INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD death_y         INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD death_prevented INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD revive_at       INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD corpse_until    INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD rescue_at       INTEGER NOT NULL DEFAULT 0;

UPDATE characters
SET (life, deaths, died_at, death_map, death_shard, death_x, death_y) = (1, 1, (SELECT time FROM realm), map, shard, x, y)
WHERE health = 0;

-- A row outlives its character, so character_id is no foreign key.
CREATE TABLE bot_metrics (
  id           INTEGER PRIMARY KEY,
  time         INTEGER NOT NULL,
  metric       TEXT NOT NULL,
  character_id INTEGER NOT NULL,
  name         TEXT NOT NULL,
  map          TEXT NOT NULL,
  shard        INTEGER NOT NULL,
  detail       TEXT NOT NULL,
  value        INTEGER NOT NULL
) STRICT;
CREATE INDEX bot_metrics_by_time ON bot_metrics (time);
