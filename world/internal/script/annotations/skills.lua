-- Skills, buffs and projectiles.

---@class Buff
---@field seconds number The time that is left.
---@field harmful boolean
---@field caster Id? Nil if there was none, or it is not in this shard.

---@class SkillHitEvent
---@field skill string
---@field caster Id? Nil if it has left while its projectile flew.
---@field target Id

---@overload fun(event: "before_cast", skill: string, handler: fun(event: CastEvent): false?)
---@overload fun(event: "skill_hit", skill: string, handler: fun(event: SkillHitEvent))
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end

---Reports whether a character has a skill, and meets its requirements.
---@param id Id
---@param skill string
---@return boolean
function game.knows(id, skill) end

---Teaches a character a skill, and puts the skill on its quickbar.
---@param id Id
---@param skill string
---@return boolean
---@return string? refusal "already_known", "wrong_class", "level_too_low" or "stat_too_low".
function game.learn(id, skill) end

---Takes a skill from a character until game.learn gives it back.
---@param id Id
---@param skill string
---@return boolean
---@return string? refusal "unknown_skill" if it does not have it.
function game.forget(id, skill) end

---Makes a character or a mob cast a skill, or begin casting it. A mob knows every skill, and needs no mana or items.
---@param id Id
---@param skill string
---@param target Id? By default the caster's own target, or for a friendly skill the caster.
---@param free boolean? With true it need not know the skill, and has no cost or cooldown.
---@return boolean
---@return string? refusal Such as "cooldown" or "out_of_range".
function game.cast(id, skill, target, free) end

---Casts a projectile at a cell.
---@param id Id
---@param skill string
---@param x integer
---@param y integer
---@param free boolean?
---@return boolean
---@return string? refusal
function game.cast_at(id, skill, x, y, free) end

---Adds to a character's mana, within 0 and its maximum. The amount may be negative.
---@param id Id
---@param amount integer
---@return boolean
function game.add_mana(id, amount) end

---Puts a skill's buff on a character or a mob, and does nothing else that the skill does.
---@param id Id
---@param skill string
---@param seconds number? By default the buff's own time.
---@param caster Id? It earns the threat and the credit.
---@return boolean
---@return string? refusal Such as "not_hostile", if the buff is harmful and the caster could not attack.
function game.add_buff(id, skill, seconds, caster) end

---Ends a skill's buff.
---@param id Id
---@param skill string
---@return boolean had
function game.remove_buff(id, skill) end

---Returns the buffs on a character or a mob, by skill.
---@param id Id
---@return table<string, Buff>
function game.buffs(id) end

---Keeps a character or a mob from moving and acting. A longer stun that it already has stays.
---@param id Id
---@param seconds number 0 ends its stun.
---@param attacker Id?
---@return boolean
---@return string? refusal Such as "not_hostile", if the attacker could not attack.
function game.stun(id, seconds, attacker) end

---Keeps a character or a mob from moving. A longer root that it already has stays.
---@param id Id
---@param seconds number 0 ends its root.
---@param attacker Id?
---@return boolean
---@return string? refusal
function game.root(id, seconds, attacker) end

---Moves a character or a mob in a direction, until a wall or a warp stops it.
---@param id Id
---@param dx number The length of the direction does not matter.
---@param dy number
---@param cells number Up to 32.
---@param attacker Id?
---@return number? distance How many cells it moved.
---@return string? refusal
function game.push(id, dx, dy, cells, attacker) end
