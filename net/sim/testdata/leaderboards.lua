-- Counts each point as it is submitted, and again as its season ends.
local function count(id, field, more) game.set(id, field, (game.get(id, field) or 0) + more) end

game.on("enter", function(event)
  if math.random(8) == 1 then game.after(math.random() / 2, "score", event.id) end
end)
game.on("timer", "score", function(event)
  local me, points = game.entity(event.data), math.random(9)
  if not me or not me.character or not game.leaderboard_submit("steps", me.id, points) then return end
  count(me.id, "scored", points)
  local roll = math.random(12)
  if roll == 1 then game.leaderboard_reset("steps") end
  if roll <= 3 then game.leaderboard_read("steps", { count = 5, id = me.id, around = 1 }, { event = "steps", id = me.id }) end
  if math.random(10) == 1 then error("a planted error") end
end)

game.on("leaderboard_page", "steps", function(event)
  for i, standing in ipairs(event.standings) do
    if i > 1 and standing.score > event.standings[i - 1].score then error("a page is out of order") end
    if event.own and (event.own.name == standing.name) ~= (event.own.rank == standing.rank) then
      error("a page has two ranks for one character")
    end
  end
  print("leaderboards read")
end)
game.on("leaderboard_ended", "steps", function(event)
  for _, standing in ipairs(event.standings) do
    if not game.realm_add("ranked:" .. standing.character, standing.score) then return false end
  end
  if math.random(20) == 1 then return false end
end)
game.on("leaderboard_won", "steps", function(event)
  count(event.id, "won", event.score)
  if math.random(20) == 1 then return false end
end)
