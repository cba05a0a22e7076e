-- +goose Up
-- These are those of SQLite's format 8, whose file describes them.
ALTER TABLE characters ADD edition bigint NOT NULL DEFAULT 0, ADD map_edition bigint NOT NULL DEFAULT 0;
ALTER TABLE realm ADD old_saves bigint NOT NULL DEFAULT 0;
UPDATE realm SET old_saves = 1 WHERE EXISTS (SELECT FROM characters);
