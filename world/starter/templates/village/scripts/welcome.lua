-- Edit this while you play. With --watch a save is enough; without it, run "worldserver admin reload".

game.on("enter", function(event)
  if not game.get(event.id, "welcomed") then
    game.set(event.id, "welcomed", true) -- saved with the character
    game.tell(event.id, "Welcome! The baker has work for you. Try /where too.")
  end
end)

game.on("command", "where", function(event)
  local me = game.entity(event.id)
  return ("You are at %d, %d in %s."):format(me.x, me.y, (game.map()))
end)
