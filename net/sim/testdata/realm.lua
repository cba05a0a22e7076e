-- Counts what it asks of the realm and what comes back, so that the simulator can tell if anything is lost or repeated.
local function count(id, field, more) game.set(id, field, (game.get(id, field) or 0) + more) end
local function stumble(odds)
  local roll = math.random(odds)
  if roll == 1 then error("a planted error") end
  return roll == 2
end

game.on("enter", function(event)
  if math.random(4) == 1 then game.after(math.random() / 2, "wager", event.id) end
end)
game.on("leave", function(event)
  if math.random(12) == 1 and game.realm_add("asked:" .. game.entity(event.id).character, 1,
    { event = "counted", id = event.id }) then count(event.id, "asked", 1) end
end)
game.on("timer", "wager", function(event)
  local me = game.entity(event.data)
  if not me or not me.character then return end
  if not game.realm_add("asked:" .. me.character, 1, { event = "counted", id = me.id }) then return end
  count(me.id, "asked", 1)
  local roll, token = math.random(8), game.now() .. ":" .. math.random(1e9)
  if roll <= 2 then game.realm_add("sent", 1, { event = "tallied" }) end
  if roll == 3 or roll == 4 then
    game.realm_compare_and_set("crown:" .. math.floor(game.now() / 4), nil, me.character, { event = "crown", id = me.id })
  end
  if roll == 5 then game.signal("bell", token) end
  if roll == 6 then game.signal_map("town", "bell", token) end
  if roll == 7 then game.signal_character(me.name, "bell", token) end
  if roll == 8 then game.find_character(me.name, { event = "myself", id = me.id }) end
  stumble(10)
end)

game.on("realm_result", "counted", function(event)
  if (game.realm_get(event.key) or 0) < event.value then error("a result has come before its key") end
  count(event.id, "counted", 1)
  count(event.id, "sum", event.value)
  if stumble(20) then return false end
end)
game.on("realm_result", "crown", function(event)
  if event.ok then count(event.id, "crowns", 1) end
end)
game.on("realm_result", "tallied", function()
  if not game.realm_add("tallied", 1) or stumble(20) then return false end
end)
game.on("schedule", "beat", function(event)
  if not game.realm_add("beats", 1 + event.missed) then return false end
  game.realm_compare_and_set("first beat", nil, event.due / 7 - event.missed)
  game.realm_set("last beat", event.due / 7)
end)

local heard = {}
game.on("signal", "bell", function(event)
  if heard[event.data] then error("a signal is heard twice") end
  heard[event.data] = true
  print("signals heard")
end)
game.on("character_found", "myself", function(event)
  if event.refusal == "busy" or event.refusal == "server_error" then return end
  if event.character ~= game.entity(event.id).character then error("a question has the wrong answer") end
  print("questions answered")
end)
