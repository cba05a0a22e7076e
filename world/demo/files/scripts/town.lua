-- Small services for the living.

game.on("use", "homing_stone", function(event)
  if game.entity(event.id).fighting then
    game.tell(event.id, "The stone stays cold while you fight.")
    return false
  end
  return (game.teleport(event.id, "town", 24, 18))
end)

game.on("choice", "tend", function(event)
  if game.now() < (game.get(event.id, "tended_at") or 0) + 60 then
    return "Herbs do not grow that fast."
  end
  game.set(event.id, "tended_at", game.now())
  game.heal(event.id, game.entity(event.id).max_health)
  return "There. Try to keep it inside you this time."
end)

game.on("command", "roll", function(event)
  game.say(event.id, "rolls " .. math.random(100))
end)
