-- Parties, guilds, mutes and ignoring.

---@alias Rank "ordinary"|"officer"|"leader"

---@class Member
---@field name string
---@field character integer Names it for good.
---@field rank Rank
---@field id Id? Set if it is in this shard.

---@class Group
---@field id integer The same in every shard.
---@field name string? A guild's.
---@field size integer
---@field members Member[] Up to 200, online or not, with the leader first.
---@field rank Rank That of the character that was asked about.

---Returns a character's party, if it has one.
---@param id Id
---@return Group?
function game.party(id) end

---Returns a character's guild, if it has one.
---@param id Id
---@return Group?
function game.guild(id) end

---Reports whether a character's account may not chat.
---@param id Id
---@return boolean
function game.muted(id) end

---Reports whether a character ignores the one with a name, who may be anywhere.
---@param id Id
---@param name string
---@return boolean
function game.ignores(id, name) end

---Says whose words the rest of this handler says, tells and sends: a character's, or with nil the
---game's own. A character's reach nobody else while it is muted, and never those who ignore it.
---A handler of "command" or "message" starts on behalf of the sender.
---@param id Id?
---@return boolean # false if the character has gone, and nothing has changed.
function game.on_behalf_of(id) end
