-- +goose Up
-- JSON that describes the world that the realm runs. It is NULL until a server has started on the realm.
ALTER TABLE realm ADD world TEXT;

-- JSON that says where a character stood until its place went missing from the world, or NULL.
ALTER TABLE characters ADD displaced TEXT;

-- Each row is a span of realm time in which no server was running. Retention does not count it.
CREATE TABLE downtime (
  began INTEGER NOT NULL,
  ended INTEGER NOT NULL
);
