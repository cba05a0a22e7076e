-- Stats, classes, sides and pets.

---@class Modifiers
---@field plus table<string, number>? Added to each stat.
---@field times table<string, number>? Multiplies each stat, after all that is added.

---@class CreditEvent: CharacterEvent
---@field kind string The mob's.
---@field share number The part of the damage that the character or its party has dealt, from 0 to 1.

---@class ClassEvent: CharacterEvent
---@field class string

---@class LevelEvent: CharacterEvent
---@field level integer

---@overload fun(event: "credit", mob: string, handler: fun(event: CreditEvent))
---@overload fun(event: "class", class: string, handler: fun(event: ClassEvent))
---@overload fun(event: "level", handler: fun(event: LevelEvent))
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end

---Returns a stat of a character or a mob, with all that modifies it.
---@param id Id
---@param stat string
---@return number?
function game.stat(id, stat) end

---Replaces what a source, such as "blessing", does to the stats of a character or a mob. Nil removes
---the source. Those of a character or a pet are saved.
---@param id Id
---@param source string
---@param modifiers Modifiers?
---@return boolean
---@return string? refusal "full" for a 33rd source.
function game.modify(id, source, modifiers) end

---Gives a character a class in place of any that it has for the same choice. It gets no kit.
---@param id Id
---@param class string
---@return boolean
function game.set_class(id, class) end

---Puts a character or a mob in a faction, or with nil back in its usual one. A character's is saved.
---@param id Id
---@param faction string?
---@return boolean
function game.set_faction(id, faction) end

---Gives any entity a look, or with nil its usual one. That of a character or a pet is saved.
---@param id Id
---@param look string?
---@return boolean
function game.set_look(id, look) end

---Gives any entity up to 256 bytes of data, which all who see it are told as JSON. That of a
---character or a pet is saved.
---@param id Id
---@param data Data
---@return boolean
function game.show(id, data) end

---Replaces a mob with a pet of the same kind. game.remove takes a pet away for good.
---@param character Id
---@param mob Id
---@param name string?
---@return Id? pet
---@return string? refusal Such as "too_many_pets".
function game.tame(character, mob, name) end

---Lists those of a character's pets that are with it.
---@param character Id
---@return Id[]
function game.pets(character) end

---Returns the threat that a mob feels from another, after adding to it. A point of damage is 1.
---@param mob Id
---@param id Id
---@param amount integer? It may be negative. A positive one starts a fight.
---@return integer?
---@return string? refusal
function game.threat(mob, id, amount) end
