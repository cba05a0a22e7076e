-- +goose Up
-- These are those of SQLite's format 9, whose file describes them.
ALTER TABLE characters
  ADD traits         text NOT NULL DEFAULT '{}',
  ADD lessons        text NOT NULL DEFAULT '[]',
  ADD item_cooldowns text NOT NULL DEFAULT '[]',
  ADD recipes        text NOT NULL DEFAULT '[]',
  ADD containers     text NOT NULL DEFAULT '[]';

ALTER TABLE ledger ADD instance text NOT NULL DEFAULT '';

CREATE TABLE instances (
  id          text COLLATE "C" PRIMARY KEY,
  item        text NOT NULL,
  holder_kind text NOT NULL,
  holder_id   bigint NOT NULL
);
CREATE INDEX instances_on_the_ground ON instances (holder_id) WHERE holder_kind = 'ground';
