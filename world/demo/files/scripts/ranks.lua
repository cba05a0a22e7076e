-- The leaderboard that world.toml declares.

game.on("quest", function(event)
  if event.state == "finished" then
    game.leaderboard_submit("quests", event.id, 1)
  end
end)
