-- Keeps the recipe that a player has pinned in the page. page/pin.js is the other end.

local function send_pin(id)
  game.send(id, "pinned", { recipe = game.get(id, "pinned") or "" })
end

game.on("message", "get_pin", function(event)
  send_pin(event.id)
end)

game.on("message", "pin", function(event)
  local recipe = type(event.data) == "table" and event.data.recipe
  if type(recipe) ~= "string" or #recipe > 64 then -- a client can send anything
    return false
  end
  game.set(event.id, "pinned", recipe)
  send_pin(event.id)
end)
