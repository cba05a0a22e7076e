-- A message of this game's own. Any client may send it, and bots/customer.lua does.

game.on("message", "sign", function(event)
  local words = type(event.data) == "table" and event.data.words
  if type(words) ~= "string" or #words > 100 then
    return false -- what a client sends may be anything
  end
  local visits = (game.get(event.id, "visits") or 0) + 1
  game.set(event.id, "visits", visits)
  game.send(event.id, "sign", { words = words, visits = visits })
end)
