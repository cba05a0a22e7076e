-- A settler goes once round the game each time that this script runs. While the server runs, try
--
--   worldbot run --script bots/settler.lua --bots 20 --duration 5m
--
-- Each job looks at the bag and the world, and remembers nothing. So it does not matter if another bot was
-- quicker, or if a crash has taken back the last few seconds: what is left undone is done in the next round.
-- annotations/bot.lua lists all that a bot can do.

-- Counts an action under a name if it has worked. The report counts those that fail by itself.
local function did(name, worked)
  if worked then bot.count(name) end
  return worked
end

local function go_home() return bot.walk(math.random(15, 19), math.random(11, 15), "farm") end

local function wears(item)
  for _, slot in ipairs(bot.items()) do
    if slot.item == item and slot.worn then return true end
  end
end

-- Fights one mob, with an axe first if it has any, and with its pet.
local function fight(name)
  if not bot.nearest(name) then return end
  if bot.me().health < 50 and bot.have("bread") > 0 then did("ate", bot.use("bread")) end
  if bot.have("throwing_axe") > 0 then did("threw", bot.cast("throw", name, 5)) end
  if #bot.pets() > 0 then did("set the pet on", bot.order("attack", name)) end
  if did("fought", bot.attack(name, 10)) then did("looted", bot.pick_up()) end
end

local function farm()
  for _, plot in ipairs(bot.nearby("plot")) do
    local ripe = plot.state == "ripe" and did("harvested", bot.interact(plot, "Harvest"))
    if (ripe or plot.state == "bare") and bot.have("seed") > 0 then did("sowed", bot.interact(plot, "Sow")) end
  end
  if bot.have("wheat") >= 2 then did("baked", bot.craft("bread", math.min(math.floor(bot.have("wheat") / 2), 5))) end
end

local function smith()
  if bot.have("ore") >= 2 then did("smelted", bot.craft("ingot", math.min(math.floor(bot.have("ore") / 2), 6))) end
  for _, need in ipairs({ { "pickaxe", "pickaxe" }, { "key", "key" }, { "throwing_axe", "throwing_axes" } }) do
    local item, recipe = need[1], need[2]
    if bot.have(item) == 0 and bot.have("ingot") > 0 then did("forged " .. recipe, bot.craft(recipe)) end
  end
  local made = bot.have("ingot") >= 2 and did("forged sword", bot.craft("sword"))
  if made and made[1] then
    bot.check("a sword has its maker and a quality", made[1].maker == bot.me().name and made[1].quality, made[1])
    bot.count("quality " .. tostring(made[1].quality))
  end
  if bot.have("hide") >= 3 then did("sewed", bot.craft("jerkin")) end
end

-- Wears the best of each kind of gear, and sells the rest.
local function shop()
  if not bot.talk("Marta") then return end
  for _, item in ipairs({ "sword", "jerkin", "ring" }) do
    local all = {}
    for _, slot in ipairs(bot.items()) do
      if slot.item == item then all[#all + 1] = slot end
    end
    table.sort(all, function(a, b) return a.factor * (a.durability or 1) > b.factor * (b.durability or 1) end)
    local may_wear = item ~= "ring" or bot.me().level >= 3
    if all[1] and not all[1].worn and may_wear then did("equipped", bot.equip(all[1])) end
    for i = 2, #all do did("sold", bot.sell(all[i])) end
  end
  for _, stock in ipairs({ { "gem", 0 }, { "bread", 2 } }) do
    local spare = bot.have(stock[1]) - stock[2]
    if spare > 0 then did("sold", bot.sell(stock[1], spare)) end
  end
  if bot.have("seed") < 8 then did("bought", bot.buy("seed", 8 - bot.have("seed"))) end
  if bot.have("pickaxe") == 0 then did("bought", bot.buy("pickaxe")) end
  if bot.have("bread") == 0 and #bot.pets() == 0 then did("bought", bot.buy("bread")) end
end

-- Deposits or withdraws, so that it is left with this much gold.
local function bank(keep)
  if not bot.interact("strongbox") then return end
  local _, saved = bot.items("bank")
  local spare = bot.have("gold") - keep
  if spare > 0 then
    did("deposited", bot.deposit("bank", "gold", spare))
  elseif spare < 0 and saved and saved > 0 then
    did("withdrew", bot.withdraw("bank", "gold", math.min(-spare, saved)))
  end
end

local function hunt()
  if not bot.walk(math.random(12, 18), 13, "hills") then return end
  if #bot.pets() == 0 and bot.have("bread") > 0 and bot.nearest("Wolf") then
    did("tamed", bot.cast("tame", "Wolf", 10))
  end
  fight("Boar")
end

local function mine()
  if not bot.walk(math.random(12, 15), math.random(10, 12), "mine") then return end
  for _ = 1, 4 do
    if bot.have("pickaxe") > 0 and bot.have("ore") < 10 then did("mined", bot.interact("vein", "Mine", 10)) end
  end
end

local function in_vault()
  local me = bot.me()
  return me.map == "mine" and me.x >= 23 and me.y <= 8
end

local function raid()
  if bot.have("key") == 0 or not (wears("sword") or #bot.pets() > 0) or not bot.walk(27, 9, "mine") then return end
  local hoard = bot.nearest("hoard")
  if not hoard or hoard.state ~= "full" then return end
  local door = bot.nearest("vault_door")
  if door and door.state == "locked" then did("unlocked", bot.interact("vault_door", "Unlock", 5)) end
  if not bot.walk(27, 6) then return end
  fight("Bone Guard")
  fight("Bone Guard")
  did("opened the hoard", bot.interact("hoard", "Open", 10))
end

-- The door may lock at any time, and does at a restart.
local function leave_vault()
  while in_vault() do
    did("pulled the lever", bot.interact("lever"))
    bot.walk(27, 10)
  end
end

local offers = bot.sheet().offers
if #offers > 0 then
  local class = offers[bot.me().number % #offers + 1]
  did("became a " .. class, bot.choose_class(class))
end

leave_vault()
if go_home() then
  farm()
  smith()
  bank(30)
  shop()
  bank(10)
end
hunt()
mine()
raid()
bot.count("rounds")
