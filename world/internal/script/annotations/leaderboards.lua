-- Leaderboards.

---@class Standing
---@field rank integer It counts from 1. No two characters have the same rank.
---@field character integer The character's permanent id.
---@field name string
---@field score integer

---@class LeaderboardQuery
---@field from integer? The first rank that is wanted, 1 by default.
---@field count integer? How many standings from there on, up to 100.
---@field id Id? A character of this shard whose own standing is wanted.
---@field name string? The same for any character, online or not.
---@field around integer? How many of its neighbours on each side, up to 25.

---@class LeaderboardResultEvent
---@field id Id? The character that the reply is for.
---@field name string
---@field data any
---@field leaderboard string
---@field ok boolean
---@field refusal string? "no_such_character", "leaderboard_full", "sum_too_large" or "server_error".
---@field score integer What the board has kept.
---@field rank integer
---@field changed boolean Whether the score is the character's first, or differs from its last.

---@class LeaderboardPageEvent
---@field id Id? The character that the answer is for.
---@field name string
---@field data any
---@field leaderboard string
---@field refusal string? "busy" or "server_error".
---@field season integer
---@field size integer How many characters have a score.
---@field ends number When a schedule ends the season, as game.now counts, or 0.
---@field standings Standing[]
---@field own Standing? The standing of the character that was asked about, if it has a score.
---@field around Standing[] That standing, with its neighbours.

---@class LeaderboardEndedEvent
---@field leaderboard string
---@field season integer
---@field size integer How many characters had a score.
---@field standings Standing[] The first 100.

---@class LeaderboardWonEvent
---@field id Id
---@field leaderboard string
---@field season integer
---@field rank integer
---@field score integer

---@overload fun(event: "leaderboard_result", name: string, handler: fun(event: LeaderboardResultEvent): false?)
---@overload fun(event: "leaderboard_page", name: string, handler: fun(event: LeaderboardPageEvent))
---@overload fun(event: "leaderboard_ended", leaderboard: string, handler: fun(event: LeaderboardEndedEvent): false?)
---@overload fun(event: "leaderboard_won", leaderboard: string, handler: fun(event: LeaderboardWonEvent): false?)
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end

---Gives a character a score, which the leaderboard keeps or adds as world.toml says.
---@param leaderboard string
---@param character Id|string The id of a character in this shard, or the name of any character.
---@param score integer
---@param reply Reply? For the event "leaderboard_result".
---@return boolean sent
---@return string? refusal "saves_behind", "busy" or "target_gone".
function game.leaderboard_submit(leaderboard, character, score, reply) end

---Takes a character's score off a leaderboard.
---@param leaderboard string
---@param character Id|string The id of a character in this shard, or the name of any character.
---@return boolean sent
---@return string? refusal
function game.leaderboard_remove(leaderboard, character) end

---Ends a leaderboard's season, and begins an empty one.
---@param leaderboard string
---@return boolean sent
---@return string? refusal
function game.leaderboard_reset(leaderboard) end

---Returns this shard's copy of a leaderboard's first ten standings.
---@param leaderboard string
---@return Standing[]
function game.leaderboard_top(leaderboard) end

---Asks the database for a part of a leaderboard.
---@param leaderboard string
---@param query LeaderboardQuery
---@param reply Reply For the event "leaderboard_page". It cannot have a name.
---@return boolean sent
---@return string? refusal "busy" or "target_gone".
function game.leaderboard_read(leaderboard, query, reply) end
