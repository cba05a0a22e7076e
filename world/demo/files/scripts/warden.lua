-- The Crypt Warden, and the last quest. He fights as any mob does, but he also swings a
-- hammer at all around him, and at half health he raises two guards.

local UNDEAD = { skeleton = true, warden = true }
local EMBER = 3 -- how many times more its bearer deals to the undead, and less it takes
local HAMMER = { every = 8, warning = 1.5, cells = 3, damage = 45 }

local fight = nil -- while he is in one

local function is_character(id)
  return game.entity(id).character ~= nil
end

local function at_step(id, step)
  return select(2, game.quest(id, "warden")) == step
end

game.on("quest", "warden", function(event)
  if event.state ~= "active" then
    game.take(event.id, "ember")
  elseif game.count(event.id, "ember") == 0 and not game.give(event.id, "ember") then
    game.tell(event.id, "Your bag has no room for the ember.")
  end
end)

game.on("region", "throne room", function(event)
  if at_step(event.id, 1) then
    game.advance(event.id, "warden")
  end
end)

game.on("blow", function(event)
  if UNDEAD[event.target.kind] and game.count(event.attacker.id, "ember") > 0 then
    return event.damage * EMBER
  elseif UNDEAD[event.attacker.kind] and game.count(event.target.id, "ember") > 0 then
    return event.damage / EMBER
  end
end)

local function end_fight()
  for _, guard in ipairs(fight and fight.guards or {}) do
    game.remove(guard)
  end
  fight = nil
end

local function raise_guards(warden)
  game.say(warden.id, "Rise, and keep the watch!")
  fight.guards = {}
  for _, side in ipairs({ -2, 2 }) do
    local guard = game.spawn("skeleton", warden.x + side, warden.y)
    if guard then
      table.insert(fight.guards, guard)
      game.attack(guard, warden.target)
    end
  end
end

-- A number is how long he waits before he thinks again. With none, he does as mobs do.
game.on("think", "warden", function(event)
  local warden = game.entity(event.id)
  if not warden.target then
    return end_fight()
  end
  if not fight then
    fight = { hammer_at = game.now() + HAMMER.every }
    game.say(warden.id, "Who disturbs the watch?")
  end
  if not fight.guards and warden.health <= warden.max_health / 2 then
    raise_guards(warden)
  elseif game.now() >= fight.hammer_at then
    fight.hammer_at = game.now() + HAMMER.every
    game.say(warden.id, "Kneel!")
    game.walk(warden.id, warden.x, warden.y)
    game.after(HAMMER.warning, "hammer", warden.id)
    return HAMMER.warning
  end
end)

game.on("timer", "hammer", function(event)
  local warden = game.entity(event.data)
  for _, id in ipairs(warden and warden.alive and game.near(warden.id, HAMMER.cells) or {}) do
    if is_character(id) then
      game.hurt(id, HAMMER.damage, warden.id)
    end
  end
end)

-- All who stand there have the credit, not only who struck last.
game.on("kill", "warden", function(event)
  game.say(event.target, "At last... relieved.")
  end_fight()
  for _, id in ipairs(game.near(event.target, 12)) do
    if at_step(id, 2) then
      game.advance(id, "warden")
    end
  end
end)
