-- Logins and new names. Their handlers run outside any shard, in a copy of the scripts of their own. So they can call
-- no function of game, and share no variable with other handlers. They return nothing to allow, or the reason for a
-- refusal, which the player reads.

---@class LoginEvent
---@field account string? Its name. A new guest has none yet, and nor has the first login with a JWT.
---@field new boolean Whether the login would make the account.
---@field method "password"|"key"|"guest"|"jwt"
---@field role "player"|"moderator"|"gm"
---@field address string The client's IP address.
---@field time integer In seconds since 1970.
---@field claims table? Those of the JWT.

---@class NameEvent
---@field name string As it would be shown.
---@field key string The same for all ways to write the name, in lower case.
---@field kind "account"|"character"
---@field account string? The account that asks, if it has been made.
---@field role "player"|"moderator"|"gm"

---@overload fun(event: "login", handler: fun(event: LoginEvent): string|false?)
---@overload fun(event: "name", handler: fun(event: NameEvent): string|false?)
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end
