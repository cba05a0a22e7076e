-- What the skill "tame" does. The server then has the pet follow and fight, and saves it with its owner.

-- This comes before the cast begins and again before it ends, so a refusal costs no bread.
game.on("before_cast", "tame", function(event)
  if game.entity(event.target).kind ~= "wolf" then
    game.tell(event.id, "Only a wolf can be tamed.")
    return false
  end
  if #game.pets(event.id) > 0 then
    game.tell(event.id, "Your wolf will not share you.")
    return false
  end
end)

local names = { "Ash", "Bramble", "Flint", "Moss", "Sorrel" }

game.on("cast", "tame", function(event)
  local name = names[math.random(#names)]
  if game.tame(event.id, event.target, name) then
    game.tell(event.id, name .. " eats the bread, and follows you.")
    game.advance(event.id, "friend") -- this does nothing if the character is not on that quest
  end
end)
