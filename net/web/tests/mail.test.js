import assert from "node:assert/strict";
import { test } from "node:test";
import { farm } from "./farm.js";
import {
  addPlayer,
  folder,
  inRow,
  MARKUP,
  photograph,
  press,
  shows,
  startBrowser,
  startRealm,
  until,
  visit,
} from "./realm.js";

/** Starts a farm with more tables in its world.toml, and brings Ada into it in a page and Bob without one. */
async function arrive(t, tables, options) {
  const world = folder(t, { ...farm, "world.toml": `${farm["world.toml"]}\n${tables}` });
  const [open, realm] = await Promise.all([startBrowser(t), startRealm(t, ["--world", world])]);
  const [page, bob] = await Promise.all([visit(open, realm, "Ada", options), addPlayer(t, realm, "Bob")]);
  /** Sends a request of Bob's, and returns the next event of a kind. */
  const request = async (service, what, value, answer = "receipt") => {
    let got;
    const stop = bob.on("event", (event) => event.what.case === answer && (got ??= event.what.value));
    assert.equal((await bob.command({ case: service, value: { what: { case: what, value } } })).refusal, 0);
    await until(() => got);
    stop();
    return got;
  };
  return { page, bob, request };
}

const ANYWHERE = "everywhere = true";
const fill = (page, label, text) => page.getByLabel(label, { exact: true }).fill(text);

test("a player writes, reads, takes, sends back and deletes mail", async (t) => {
  const { page, bob, request } = await arrive(t, `[mail]\n${ANYWHERE}`);
  await press(page, "Mail");
  await shows(page, "mailbox-everywhere", "You have no letters");

  await t.test("a letter that is refused comes back to the form, with its goods", async () => {
    await press(page, "Write");
    await fill(page, "To", "Bbo");
    await page.getByLabel("Message").pressSequentially("was it\nblue?"); // these keys walk and open windows elsewhere
    await fill(page, "Amount of gold", "20");
    for (const item of ["gold", "Pick"]) await inRow(page, "mailbox-everywhere", item, "Attach").click();
    await photograph(page, "mail-writing");
    await press(page, "Send");
    await shows(page, "notice", "Nobody has that name");
    await shows(page, "mailbox-everywhere", /20 × gold ×1 × Pick ×.*50 × gold/);
    await fill(page, "To", "bob");
    await press(page, "Send");
    await shows(page, "notice", "Your letter has arrived");
    assert.equal(await page.getByLabel("Message").inputValue(), "");
    const [{ from, text, goods }, ...others] = (await request("mail", "list", 0, "letters")).letters;
    assert.deepEqual([from, text, others], ["Ada", "was it\nblue?", []]);
    assert.deepEqual(goods.map(({ item, count }) => `${count} ${item}`).sort(), ["1 pick", "20 gold"]);
  });

  await t.test("new letters show at once, as text", async () => {
    await press(page, "Letters");
    await request("mail", "send", { to: "Ada", subject: MARKUP, text: MARKUP, goods: [{ item: "apple", count: 2n }] });
    await request("mail", "send", { to: "Ada", subject: "A bribe", goods: [{ item: "gold", count: 5n }] });
    await shows(page, "mailbox-everywhere", /From Bob2\s×\sApple.*A bribe|A bribe.*From Bob2\s×\sApple/);
    await photograph(page, "mail-letters");
    await press(page, /^<img/);
    await shows(page, "mailbox-everywhere", `${MARKUP}From Bob${MARKUP}2 × Apple`);
    await photograph(page, "mail-reading");
    await press(page, "Take all");
    await shows(page, "notice", "You get 2 × Apple");
    for (const name of ["Reply", "Letters", /^<img/, "Delete", "Delete for good"]) await press(page, name);
    for (const name of [/^A bribe/, "Send back", "Send it back"]) await press(page, name);
    await shows(page, "notice", "The letter has gone back");
    assert.ok((await request("mail", "list", 0, "letters")).letters.some(({ returned }) => returned));
    assert.equal(bob.scene.bag.gold, 45n);
    await press(page, "Write");
    assert.equal(await page.getByLabel("To", { exact: true }).inputValue(), "Bob");
  });
});

test("a player on a phone lists, takes back, searches and buys at the market", async (t) => {
  const phone = { viewport: { width: 390, height: 760 }, hasTouch: true };
  const { page, bob, request } = await arrive(t, `[mail]\n${ANYWHERE}\n[market]\n${ANYWHERE}\nfee = 0.1`, phone);
  const list = async (item, price) => {
    await inRow(page, "market-everywhere", item, "Set a price").click();
    await fill(page, "Price for all", price);
  };
  await request("market", "sell", { goods: { item: "apple", count: 3n }, price: 10n });
  await request("market", "sell", { goods: { item: "knife", count: 1n }, price: 999n });
  await press(page, "Market");
  await shows(page, "market-everywhere", /3 × Apple.*10 gold.*From Bob.*3.33\seach/);
  await photograph(page, "market");
  await inRow(page, "market-everywhere", "Knife", "Buy").click();
  await press(page, "Buy it");
  await shows(page, "notice", "too little gold");
  await fill(page, "Name of an item", "APP");
  await press(page, "Search");
  await page.getByRole("group", { name: "Knife" }).waitFor({ state: "detached" });
  await inRow(page, "market-everywhere", "Apple", "Buy").click();
  await press(page, "Buy it");
  await Promise.all([shows(page, "notice", "You get 3 × Apple"), shows(page, "market-everywhere", "40 gold")]);
  await until(() => bob.scene.bag.gold === 59n);

  await press(page, "Sell");
  await list("Pick", "25");
  await shows(page, "market-everywhere", /You\sget\s22\sgold/);
  await photograph(page, "market-selling");
  await press(page, "List");
  await list("Knife", "5");
  for (const name of ["List", "My listings"]) await press(page, name);
  await inRow(page, "market-everywhere", "Knife", "Take back").click();
  await shows(page, "notice", "You get 1 × Knife");
  const { listings } = await request("market", "search", { text: "pick" }, "listings");
  await request("market", "buy", listings[0].id);
  await shows(page, "market-everywhere", "62 gold");
});

test("a mailbox and a market open at their objects, and close behind the player", async (t) => {
  const { page } = await arrive(t, '[mail]\nobjects = ["anvil"]\n[market]\nnpcs = ["smith"]');
  assert.equal(await page.getByRole("button", { name: /^(Mail|Market)$/ }).count(), 0);
  await page.keyboard.press("t");
  await shows(page, "market", "There are no such listings");
  await photograph(page, "market-at-an-npc");
  await page.keyboard.press("f");
  await shows(page, "mailbox", "You have no letters");
  await page.locator("#market").waitFor({ state: "hidden" });
});
