game.on("class", function(event) game.learn(event.id, "snare") end)
game.on("cast", "tame", function(event) game.tame(event.id, event.target) end)
game.on("credit", function(event)
  game.modify(event.id, "trophy", { plus = { might = math.random(3) } })
  game.show(event.id, { slew = event.kind })
end)
game.on("think", "ogre", function(event)
  if game.entity(event.id).target and math.random(4) == 1 then game.cast(event.id, "hurl") end
end)
