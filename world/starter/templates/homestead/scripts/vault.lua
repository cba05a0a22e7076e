-- The door and the hoard need no script: objects.toml defines them.

-- In Tiled, the lever's property "opens" refers to its door.
game.on("interact", "lever", function(event)
  game.set_state(game.object(event.properties.opens), "open")
end)

game.on("interact", "hoard", function(event)
  game.advance(event.id, "vault")
end)
