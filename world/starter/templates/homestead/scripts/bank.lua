-- The reason to use the bank: a death costs a quarter of the gold in the bag.

game.on("after_resurrection", function(event)
  local lost = math.floor(game.count(event.id, "gold") / 4)
  if lost > 0 and game.take(event.id, "gold", lost) then
    game.tell(event.id, ("You have lost %d gold. What is in the bank is safe."):format(lost))
  end
end)
