-- Logins and new names. These handlers run outside any shard, in a separate copy of the scripts. So they cannot call
-- the functions of game, and share no variables with other handlers. To allow, return nothing. To refuse, return the
-- reason, which the player reads.

---@class LoginEvent
---@field account string? The account's name. It is nil for a new guest, and at the first login with a JWT.
---@field new boolean Whether the login would make the account.
---@field method "password"|"key"|"guest"|"jwt"
---@field role "player"|"moderator"|"gm"
---@field address string The client's IP address.
---@field time integer In seconds since 1970.
---@field claims table? The claims of the JWT.

---@class NameEvent
---@field name string The name as it would be shown.
---@field key string A lower-case form that is the same for every way to write the name.
---@field kind "account"|"character"
---@field account string? The account that asks, if it has been made.
---@field role "player"|"moderator"|"gm"

---@overload fun(event: "login", handler: fun(event: LoginEvent): string|false?)
---@overload fun(event: "name", handler: fun(event: NameEvent): string|false?)
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end
