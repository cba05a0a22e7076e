game.on("choice", "mend", function(event)
  if game.repair(event.id) == 0 then
    return "There is nothing here to mend."
  end
  if not game.take(event.id, "gold", 5) then
    game.tell(event.id, "Mending costs 5 gold.")
    return false -- refusing undoes all that the handler did, including the repair
  end
  return "As good as new."
end)
