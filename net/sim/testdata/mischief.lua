local function meddle(id)
  local roll = math.random(24)
  game.set(id, "roll", roll)
  if roll <= 4 then
    game.give(id, "gold", roll)
    game.take(id, "potion")
    if roll > 2 then error("a planted error") end
  end
  return roll
end
for _, name in ipairs({"leave", "before_death", "before_resurrection", "after_resurrection", "talk", "use", "quest"}) do
  game.on(name, function(event) meddle(event.id) end)
end
game.on("blow", function(event) meddle(event.target.id) end)
game.on("enter", function(event) game.after(math.random(), "whim", event.id) end)
game.on("start", function() game.after(0.5, "heartbeat") end)
game.on("timer", "heartbeat", function() game.after(0.5, "heartbeat") end)
game.on("use", function(event) game.after(86400, "keepsake", event.id) end)
game.on("kill", function(event) game.after(86400, "keepsake") end)
game.on("timer", "keepsake", function() end)
local function spin(event)
  for _ = 1, event.id % 3 == 0 and 500 or 0 do game.heal(0, 0) end -- much budget for little time
end
for _ = 1, 2 do -- these use up a step's budget, so that other clients' commands wait
  game.on("use", spin)
  game.on("cast", spin)
end
game.on("region", function(event) game.after(0, "whim", event.id) end)
game.on("timer", "whim", function(event)
  local id, roll = event.data, meddle(event.data)
  if roll == 5 then game.teleport(id, "town", 2, 2) end
  if roll == 6 then game.hurt(id, 70) end
  if roll == 7 then game.attack(game.spawn("rat", 2, 2) or 0, id) end
  if roll == 8 then game.remove(game.near(id, 9)[1] or 0) end
end)
game.on("think", "rat", function(event)
  local other = game.near(event.id, 2)[1]
  if other and math.random(9) == 1 then game.attack(event.id, other) return 0.1 end
end)
