-- +goose Up
-- A JSON object with a character's classes, faction, look, shown data, modifiers and pets.
ALTER TABLE characters ADD traits         TEXT NOT NULL DEFAULT '{}';
-- JSON lists: of {"skill", "forgotten"}, of {"group", "until"}, and of the kinds of recipes.
ALTER TABLE characters ADD lessons        TEXT NOT NULL DEFAULT '[]';
ALTER TABLE characters ADD item_cooldowns TEXT NOT NULL DEFAULT '[]';
ALTER TABLE characters ADD recipes        TEXT NOT NULL DEFAULT '[]';
-- A JSON list of {"kind", "gold", "items"}. Here and in the column items, a slot may now have an "instance".
ALTER TABLE characters ADD containers     TEXT NOT NULL DEFAULT '[]';

-- The id of the instance that has moved, if one has. A holder's kind may now be 'container', with a character's id.
ALTER TABLE ledger ADD instance TEXT NOT NULL DEFAULT '';

-- Where the ledger has put each instance that exists. It outlasts the rows of the ledger.
CREATE TABLE instances (
  id          TEXT PRIMARY KEY,
  item        TEXT NOT NULL,
  holder_kind TEXT NOT NULL,
  holder_id   INTEGER NOT NULL
) STRICT;
CREATE INDEX instances_on_the_ground ON instances (holder_id) WHERE holder_kind = 'ground';
