-- What a bot does in this game, from top to bottom, again and again. While the server runs, try
--
--   worldbot run --script bots/customer.lua --bots 20 --threshold "timing guest book p99 under 200 ms"
--
-- annotations/bot.lua lists all that a bot can do.

-- An action waits until it is done. One that fails returns nil and the reason, which a check shows.
bot.check("reached the bakery", bot.walk(7, 7, "village"))

local page = bot.talk("Baker")
if bot.check("the baker sells bread", page and page.sells.bread) then
  local had = bot.have("bread")
  if had < 2 and bot.have("gold") >= page.sells.bread then
    bot.check("bought bread", bot.time("buy", function() return bot.buy("bread") end))
    bot.check("the bread is in the bag", bot.have("bread") == had + 1)
  end
end

-- A message of this game's own, which scripts/guest_book.lua answers.
local reply, why = bot.time("guest book", function()
  return bot.ask("sign", { words = "Fine bread!" })
end)
if bot.check("signed the guest book", reply, why) then
  bot.check("the book has my words", reply.words == "Fine bread!", reply)
end

-- There are few rats, so another bot may get them first.
bot.walk(14, 11)
if bot.attack("Rat", 5) and bot.pick_up() then
  bot.count("purses")
end

bot.play("play", 5) -- a built-in scenario takes over for 5 seconds
bot.sleep(1, 3)
