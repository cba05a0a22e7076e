-- +goose Up
-- These three are those of SQLite's format 7, whose file describes them.
ALTER TABLE realm ADD world text;
ALTER TABLE characters ADD displaced text;
CREATE TABLE downtime (
  began bigint NOT NULL,
  ended bigint NOT NULL
);

-- How many milliseconds the node's realm time was ahead of the database's clock at its last renewal.
ALTER TABLE nodes ADD clock_offset bigint NOT NULL DEFAULT 0;
