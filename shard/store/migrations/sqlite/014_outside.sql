-- +goose Up
-- The admin API's tokens that have a name. The hash is SHA-256, and the scopes are a list in JSON.
CREATE TABLE admin_tokens (
  name   TEXT NOT NULL PRIMARY KEY,
  hash   TEXT NOT NULL UNIQUE,
  scopes TEXT NOT NULL,
  made   INTEGER NOT NULL
) STRICT;

-- The admin requests that had an Idempotency-Key, and those that wait for a game's route.
CREATE TABLE admin_requests (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  time         INTEGER NOT NULL,
  caller       TEXT NOT NULL,
  -- Hashes of the caller with its key, and of the request.
  key_hash     TEXT NOT NULL UNIQUE,
  fingerprint  TEXT NOT NULL,
  -- The operation that was saved in the same commit, or 0.
  operation    INTEGER NOT NULL DEFAULT 0,
  -- JSON from a game's route, until that has become the answer.
  route_answer TEXT NOT NULL DEFAULT '',
  -- What each repeat gets, encrypted with the key. It is empty until the request has ended.
  answer       TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX admin_requests_by_time ON admin_requests (time);
CREATE INDEX admin_requests_by_caller ON admin_requests (caller);

-- A game's requests to other servers, until they have ended. The data is JSON.
CREATE TABLE http_requests (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  -- Who gets the reply: a character, or with 0 the realm.
  character_id INTEGER NOT NULL,
  data         TEXT NOT NULL,
  -- When a node may take it. The one that does moves this past the end of its try.
  due          INTEGER NOT NULL DEFAULT 0,
  tries        INTEGER NOT NULL DEFAULT 0
) STRICT;
