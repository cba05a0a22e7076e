-- +goose Up
-- These are those of SQLite's file of the same name, which describes them.
ALTER TABLE accounts
  ADD generation    bigint NOT NULL DEFAULT 0,
  ADD logged_out_at bigint NOT NULL DEFAULT 0,
  ADD issuer        text NOT NULL DEFAULT '',
  ADD subject       text NOT NULL DEFAULT '',
  ADD deletion      text NOT NULL DEFAULT '';
CREATE INDEX accounts_by_logout ON accounts (logged_out_at) WHERE logged_out_at > 0;
CREATE UNIQUE INDEX accounts_by_subject ON accounts (issuer, subject) WHERE subject <> '';
CREATE INDEX accounts_being_deleted ON accounts (id) WHERE deletion <> '';
