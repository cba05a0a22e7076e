game.on("enter", function(event)
  if not game.get(event.id, "welcomed") then
    game.set(event.id, "welcomed", true) -- saved with the character
    game.tell(event.id, "Welcome to the homestead! Marta and Osk have work for you.")
  end
end)
