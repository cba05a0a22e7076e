-- +goose Up
-- These count the renames in realm.world that a character has followed: for its items, skills and quests,
-- and for its maps.
ALTER TABLE characters ADD edition     INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD map_edition INTEGER NOT NULL DEFAULT 0;

-- From now on, places count from Tiled's (0, 0), and a quest that is under way has a "plan" of its steps. Only the
-- world can tell what older saves mean, so this is 1 until the next start has converted them.
ALTER TABLE realm ADD old_saves INTEGER NOT NULL DEFAULT 0;
UPDATE realm SET old_saves = 1 WHERE EXISTS (SELECT 1 FROM characters);
