-- +goose Up
-- A JSON list of {"quest", "step", "kills", "finished"}.
ALTER TABLE characters ADD quests TEXT NOT NULL DEFAULT '[]';
-- A JSON object of what scripts keep.
ALTER TABLE characters ADD fields TEXT NOT NULL DEFAULT '{}';
