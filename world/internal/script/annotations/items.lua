-- Items, recipes and containers.

---Makes items or "gold" in a bag, and writes that to the ledger.
---@param id Id
---@param item string
---@param count integer? 1 by default.
---@return boolean
---@return string? refusal Such as "bag_full".
function game.give(id, item, count) end

---Destroys items or "gold" that are not worn: all of them, or none.
---@param id Id
---@param item string
---@param count integer? 1 by default.
---@return boolean
---@return string? refusal Such as "not_enough".
function game.take(id, item, count) end

---@param id Id
---@param item string
---@return integer count Of those that are not worn.
---@return boolean worn
function game.count(id, item) end
