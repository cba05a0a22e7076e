-- +goose Up
-- generation counts how often the account has been logged out everywhere, and logged_out_at is the last time, in Unix
-- milliseconds. Keys and tokens from before then are void.
ALTER TABLE accounts ADD generation    INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD logged_out_at INTEGER NOT NULL DEFAULT 0;
CREATE INDEX accounts_by_logout ON accounts (logged_out_at) WHERE logged_out_at > 0;

-- These are the claims iss and sub of the JWTs that log in to the account, or empty.
ALTER TABLE accounts ADD issuer  TEXT NOT NULL DEFAULT '';
ALTER TABLE accounts ADD subject TEXT NOT NULL DEFAULT '';
CREATE UNIQUE INDEX accounts_by_subject ON accounts (issuer, subject) WHERE subject <> '';

-- While the account is being deleted, this is its characters as JSON, so that a restart still knows their names.
ALTER TABLE accounts ADD deletion TEXT NOT NULL DEFAULT '';
CREATE INDEX accounts_being_deleted ON accounts (id) WHERE deletion <> '';
