-- +goose Up
ALTER TABLE characters ADD mana_full_at INTEGER NOT NULL DEFAULT 0;
-- Two JSON lists of {"skill", "until"}.
ALTER TABLE characters ADD cooldowns TEXT NOT NULL DEFAULT '[]';
ALTER TABLE characters ADD buffs     TEXT NOT NULL DEFAULT '[]';
-- A JSON list of {"skill", "item"}, one for each slot.
ALTER TABLE characters ADD quickbar  TEXT NOT NULL DEFAULT '[]';
-- A JSON list of {"name", "ignored"}.
ALTER TABLE characters ADD contacts  TEXT NOT NULL DEFAULT '[]';

-- role is '', 'moderator' or 'gm'. muted_until is in Unix seconds.
ALTER TABLE accounts ADD role        TEXT    NOT NULL DEFAULT '';
ALTER TABLE accounts ADD muted_until INTEGER NOT NULL DEFAULT 0;

-- circle is 0 for a party and 1 for a guild.
CREATE TABLE social_groups (
  id     INTEGER PRIMARY KEY,
  circle INTEGER NOT NULL,
  name   TEXT NOT NULL
) STRICT;

-- rank is 0 ordinary, 1 officer, 2 leader.
CREATE TABLE group_members (
  group_id     INTEGER NOT NULL REFERENCES social_groups ON DELETE CASCADE,
  character_id INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
  place        INTEGER NOT NULL,
  rank         INTEGER NOT NULL,
  PRIMARY KEY (group_id, character_id)
) STRICT;

CREATE INDEX group_members_by_character ON group_members (character_id);

-- What operators and game masters have done, or tried.
CREATE TABLE staff_log (
  id      INTEGER PRIMARY KEY,
  time    INTEGER NOT NULL,
  actor   TEXT NOT NULL,
  via     TEXT NOT NULL,
  request TEXT NOT NULL,
  body    TEXT NOT NULL,
  outcome TEXT NOT NULL
) STRICT;

CREATE INDEX staff_log_by_time ON staff_log (time);
