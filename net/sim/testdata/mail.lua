-- The game writes to characters too, with more than a small bag takes at once.
game.on("enter", function(event)
  if math.random(4) == 1 then
    local letter = { id = event.id, subject = "Welcome", gold = 5, items = { { item = "sword", count = 3 } } }
    game.mail(letter, { event = "welcome", id = event.id })
  end
end)

game.on("mail_result", "welcome", function() end)
