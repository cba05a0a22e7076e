-- The scenario "play" as a script, to compare what the two cost. It roams, fights, loots, chats and travels.

local leaves = bot.now() + math.random(10, 50)
while bot.now() < leaves do
  local me = bot.me()
  local foe = me.health > me.max_health / 2 and bot.nearest("mob")
  if foe and foe.level <= me.level + 3 then
    if bot.time("fight", function() return bot.attack(foe, 20) end) then
      bot.pick_up()
    end
  elseif math.random(50) == 1 then
    bot.say("Hello!")
  else
    bot.roam()
  end
end

local maps = { "town", "meadow", "forest" }
bot.travel(maps[math.random(#maps)], 30)
