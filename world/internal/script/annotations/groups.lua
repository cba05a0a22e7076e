-- Parties, guilds, mutes and ignoring.

---@alias Rank "ordinary"|"officer"|"leader"

---@class Member
---@field name string
---@field character integer The member's permanent id.
---@field rank Rank
---@field id Id? Set if it is in this shard.

---@class Group
---@field id integer The same in every shard.
---@field name string? The name of a guild.
---@field size integer
---@field members Member[] Up to 200, online or not, with the leader first.
---@field rank Rank The rank of the character that was asked about.

---Returns a character's party, if it has one.
---@param id Id
---@return Group?
function game.party(id) end

---Returns a character's guild, if it has one.
---@param id Id
---@return Group?
function game.guild(id) end

---Reports whether a character's account is muted.
---@param id Id
---@return boolean
function game.muted(id) end

---Reports whether a character ignores the character with that name, who may be anywhere.
---@param id Id
---@param name string
---@return boolean
function game.ignores(id, name) end

---Sets for whom game.say, game.tell and game.send speak in the rest of this handler: a character, or with nil
---the game. A muted character's words reach nobody else, and no words reach those who ignore the character.
---A handler of "command" or "message" starts on behalf of the sender.
---@param id Id?
---@return boolean # false if the character has gone, and nothing has changed.
function game.on_behalf_of(id) end
