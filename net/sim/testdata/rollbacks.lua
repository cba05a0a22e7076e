-- Handlers that do random things and fail at a random point. What they do is marked, so the simulator can tell if any
-- of it shows. Scripts also compare all that they can read before and after.
local function deeds(id)
  local other = game.near(id, 9)[1] or id
  return {
    function() game.give(id, "gold", 7777) end,
    function() game.take(id, "potion") end,
    function() game.make(id, "sword", { name = "doomed" }) end,
    function() game.wear(id, "sword", 9) game.wear(id, "cloak", 9) end,
    function() game.repair(id) game.open_container(id, "pouch") end,
    function() game.drop("gold", 7777, 2, 2, { owner = id }) end,
    function() game.set(id, "doomed", true) end,
    function() game.reward(id, 77770000) end,
    function() game.begin(id, "doomed") game.advance(id, "rats") end,
    function() game.after(0, "doomed") end,
    function() game.cancel("heartbeat") game.cancel("keepsake") end,
    function() game.attack(game.spawn("doomed", 2, 2) or 0, id) end,
    function() game.remove(other) end,
    function() game.walk(other, 1, 1) end,
    function() game.hurt(other, 999, id) end,
    function() game.hurt(id, 999) end,
    function() game.hurt(other, 1) game.heal(id, 9) end,
    function() game.teleport(id, "town", 10, 5) end,
    function() game.teleport(other, game.map(), 2, 2) end,
    function() game.say(id, "doomed") end,
    function() game.modify(id, "doomed", { plus = { might = 50 } }) game.set_class(id, "witch") end,
    function() game.set_look(other, "doomed") game.show(id, "doomed") game.set_faction(other, "south") end,
    function() game.tame(id, other, "doomed") game.remove(game.pets(id)[1] or 0) end,
    function() game.threat(other, id, 99) game.stun(id, 9) game.root(other, 9) game.push(id, 1, 0, 2) end,
    function() game.forget(id, "hurl") game.add_buff(id, "rally") game.cast_at(id, "hurl", 1, 1, true) end,
    function() game.place("gate", 4, 3, { name = "doomed" }) game.remove(game.objects(4, 3, 9, "vein")[1] or 0) end,
    function() game.set_state(game.objects(4, 3, 9, "gate")[1] or 0, math.random(2) == 1 and "open" or "shut") end,
  }
end

local function misbehave(id)
  local all = deeds(id)
  for _ = 1, math.random(5) do all[math.random(#all)]() end
end

local function describe(id)
  local words = { game.count(id, "gold"), (game.count(id, "potion")), tostring(game.get(id, "doomed")) }
  words[4], words[5] = tostring(game.quest(id, "doomed")), tostring(game.quest(id, "rats"))
  for _, slot in ipairs(game.items(id)) do words[#words + 1] = slot.name .. (slot.durability or "") end
  words[#words + 1] = tostring(game.stat(id, "might")) .. #game.pets(id) .. tostring(game.knows(id, "hurl"))
  local around = game.near(id, 9)
  for i = 0, math.min(#around, 2) do
    for key, value in pairs(game.entity(around[i] or id) or {}) do words[#words + 1] = key .. tostring(value) end
  end
  return #around .. table.concat(words, " ")
end

local before
game.on("enter", function(event)
  if math.random(3) == 1 then game.after(math.random() * 2, "trial", event.id) end
end)
game.on("timer", "trial", function(event)
  before = describe(event.data)
  misbehave(event.data)
  game.tell(event.data, "doomed")
  error("a planted error")
end)
game.on("timer", "trial", function(event)
  if describe(event.data) ~= before then error("a handler that failed has left a trace") end
end)
game.on("timer", "doomed", function() error("the timer of a handler that failed has rung") end)

-- The handlers of a request fail together, whether by a refusal or by an error.
local doomed
game.on("use", function(event)
  doomed = math.random(4) == 1
  if doomed then misbehave(event.id) end
end)
game.on("use", function()
  if doomed and math.random(2) == 1 then error("a planted error") end
  if doomed then return false end
end)
game.on("craft", function(event)
  if math.random(4) > 1 then return end
  game.set_instance(event.id, event.instances[1], { name = "doomed" })
  misbehave(event.id)
  return false
end)
