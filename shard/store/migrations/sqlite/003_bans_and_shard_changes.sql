-- +goose Up
ALTER TABLE characters ADD next_shard_change INTEGER NOT NULL DEFAULT 0;
-- banned_until is in Unix seconds.
ALTER TABLE accounts ADD banned_until INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD ban_reason   TEXT    NOT NULL DEFAULT '';
