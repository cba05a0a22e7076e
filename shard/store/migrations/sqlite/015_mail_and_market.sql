-- +goose Up
-- Goods that are in no bag. Only saves write here, together with the ledger. Each row belongs to exactly one letter,
-- listing, operation or delivery.
CREATE TABLE holdings (
  id      TEXT NOT NULL PRIMARY KEY,
  -- The character that they have come from, which names their account in the ledger.
  source  INTEGER NOT NULL,
  -- JSON like a character's items, with gold as one more item, and the edition of its names.
  goods   TEXT NOT NULL,
  edition INTEGER NOT NULL
) STRICT;

CREATE TABLE mail (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  recipient_id INTEGER NOT NULL,
  -- A character, or else 0 and what the game calls itself.
  sender_id    INTEGER NOT NULL,
  sender       TEXT NOT NULL,
  subject      TEXT NOT NULL,
  body         TEXT NOT NULL,
  -- A holding, or else '' and the goods that are to be made when they are taken.
  holding      TEXT NOT NULL,
  promised     TEXT NOT NULL,
  edition      INTEGER NOT NULL,
  sent         INTEGER NOT NULL,
  expires      INTEGER NOT NULL,
  -- 1 if the recipient wrote it, and it has come back from the sender.
  returned     INTEGER NOT NULL
) STRICT;
CREATE INDEX mail_by_recipient ON mail (recipient_id, id);
CREATE INDEX mail_by_expiry ON mail (expires);

CREATE TABLE listings (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  seller_id INTEGER NOT NULL,
  holding   TEXT NOT NULL,
  item      TEXT NOT NULL,
  price     INTEGER NOT NULL,
  fee       INTEGER NOT NULL,
  -- The price of a thousand, by which searches sort.
  rate      INTEGER NOT NULL,
  expires   INTEGER NOT NULL
) STRICT;
CREATE INDEX listings_by_seller ON listings (seller_id);
CREATE INDEX listings_by_item ON listings (item, rate, id);
CREATE INDEX listings_by_rate ON listings (rate, id);
CREATE INDEX listings_by_expiry ON listings (expires);
