import assert from "node:assert/strict";
import { test } from "node:test";
import { Chat_Channel as Channel, Member_Rank, Petition_Verb as Verb, Reason, Roll_Circle as Circle } from "@tickhold/client";
import { addPlayer, field, folder, MARKUP, press, shows, startBrowser, startRealm, until, visit } from "./realm.js";

const next = (client, type) => new Promise((resolve) => client.on(type, resolve));
const names = (members) => members.map(({ name }) => name).sort();

/** Gives a command until the rate limit lets it through. */
async function insist(command) {
  let refusal;
  await until(async () => (refusal = (await command()).refusal) !== Reason.COOLDOWN);
  assert.equal(refusal, Reason.NONE);
}

/** Sends a line from the page, again for as long as it is refused and so stays in the form. */
async function say(page, line) {
  const input = page.getByLabel("Chat");
  await input.fill(line);
  await until(async () => {
    const refusals = await page.locator("#lines .bad").count();
    await input.press("Enter");
    await until(async () => (await input.inputValue()) === "" || (await page.locator("#lines .bad").count()) !== refusals);
    return (await input.inputValue()) === "";
  });
}

test("two clients form a party and a guild, whisper, cast and enter a dungeon", async (t) => {
  const realm = await startRealm(t);
  const [ada, bob] = await Promise.all([addPlayer(t, realm, "Ada"), addPlayer(t, realm, "Bob")]);

  await ada.petition(Circle.GUILD, Verb.FOUND, "Night Watch");
  for (const circle of [Circle.PARTY, Circle.GUILD]) await ada.petition(circle, Verb.ADD, "bob");
  await until(() => bob.circles.invitations.length === 2);
  await bob.petition(Circle.PARTY, Verb.ACCEPT, "Ada");
  assert.deepEqual(bob.circles.invitations.map(({ guild }) => guild), ["Night Watch"]);
  await bob.command({ case: "say", value: "/guild accept" });
  await bob.petition(Circle.FRIENDS, Verb.ADD, "Ada");
  await until(() => [ada, bob].every(({ circles }) => circles.party.length === 2 && circles.guild.length === 2) && bob.circles.friends[0]?.online);
  assert.deepEqual([bob.circles.guildName, bob.circles.invitations, bob.circles.find(Circle.PARTY, "Ada").rank], ["Night Watch", [], Member_Rank.LEADER]);

  const rebuff = next(ada, "rebuff");
  await ada.chat(Channel.WHISPER, "psst", "Bob");
  const { seq } = await ada.chat(Channel.WHISPER, "psst", "Nobody");
  assert.deepEqual([(await rebuff).seq, (await rebuff).reason], [seq, Reason.NO_SUCH_CHARACTER]);
  await until(() => bob.link.heard.includes("WHISPER Ada: psst"));

  const [{ speed }, { reach }] = [ada.scene.self, ada.scene];
  await realm.tell("give", "Ada", "short_bow");
  await Promise.all([ada.command({ case: "equip", value: "short_bow" }), ada.assign(9, { item: "potion" }), ada.cast("sprint")]);
  await until(() => ada.scene.self.speed > speed && ada.scene.skillbook.quickbar.at(-1).item === "potion");
  assert.deepEqual([reach < 2, ada.scene.reach, ada.scene.cooldown("sprint") > 0], [true, 7, true]);
  assert.deepEqual([ada.scene.mana(0) + 10, ada.scene.mana(Infinity)], [ada.scene.vigour.maxMana, ada.scene.vigour.maxMana]);

  await realm.tell("teleport", "Ada", "town", "9", "32");
  await until(async () => (await ada.walk(9, 34)).refusal === Reason.NONE);
  await until(() => ada.scene.arrival.dungeon);

  // Bob speaks before he has read of his handoff.
  bob.link.socket.pause();
  await realm.tell("summon", "Bob", "Ada");
  const line = bob.chat(Channel.PARTY, "wait for me");
  bob.link.socket.resume();
  assert.equal((await line).refusal, Reason.NONE);
  await until(() => bob.scene.arrival.dungeon && [...bob.scene.figures.values()].some(({ name }) => name === "Ada"));
  await until(() => ada.link.heard.includes("PARTY Bob: wait for me"));

  // What ends while his link is down is gone when it is back.
  bob.link.socket.pause();
  await insist(() => ada.petition(Circle.GUILD, Verb.DISBAND));
  await until(() => ada.circles.guild.length === 0);
  const back = next(bob, "token");
  bob.link.socket.removeAllListeners("message").terminate();
  await back;
  await until(() => bob.circles.party.length === 2);
  assert.deepEqual([names(bob.circles.party), bob.circles.guild, bob.circles.guildName], [["Ada", "Bob"], [], ""]);
  await bob.leave();
  assert.deepEqual(bob.circles.party, []);
});

test("the page shows parties, guilds, chat, skills and dungeons", async (t) => {
  const [open, realm] = [await startBrowser(t), await startRealm(t)];
  const [page, bob] = await Promise.all([visit(open, realm, "Ada"), addPlayer(t, realm, "Bob")]);

  await t.test("she joins a party, and selects her mate", async () => {
    await bob.petition(Circle.PARTY, Verb.ADD, "Ada");
    await shows(page, "invitation", "Bob invites you to a party.");
    await press(page, "Accept");
    await shows(page, "party", "★ Bob100/100");
    await press(page, "Select Bob");
    await press(page, "Befriend");
    await page.keyboard.press("p");
    await press(page, "Friends");
    await shows(page, "people", "Boblevel 1 · town");
  });

  await t.test("she founds a guild, and promotes him", async () => {
    await press(page, "Guild");
    await page.getByLabel("A new guild's name").fill("Night Watch");
    await press(page, "Create");
    await press(page, "Invite to guild");
    await until(() => bob.circles.invitations.length === 1);
    await bob.petition(Circle.GUILD, Verb.ACCEPT);
    await shows(page, "people", "Night Watch · 2 of 2 online");
    await page.locator("#people .member", { hasText: "Bob" }).click();
    await press(page, "Promote");
    await shows(page, "people", "Bob officer");
  });

  await t.test("she replies to a whisper, whose markup stays text", async () => {
    await bob.chat(Channel.WHISPER, MARKUP, "Ada");
    await bob.chat(Channel.GUILD, MARKUP);
    await Promise.all([shows(page, "lines", `From Bob: ${MARKUP}`), shows(page, "lines", `[Guild] Bob: ${MARKUP}`)]);
    assert.equal(await page.locator('img[src="x"]').count(), 0);
    await page.keyboard.press("r");
    await say(page, "no thanks");
    await until(() => bob.link.heard.includes("WHISPER Ada: no thanks"));
    await shows(page, "lines", "To Bob: no thanks");
  });

  await t.test("she casts, and fills her quickbar", async () => {
    await page.keyboard.press("3");
    const cooling = page.getByRole("button", { name: /^Slot .: Sprint/ }).filter({ hasText: /10\d+ s/ });
    await Promise.all([shows(page, "buffs", /Sprint \d s/), cooling.waitFor()]);
    await page.keyboard.press("5");
    await shows(page, "notice", "War Cry requires Level 4.");
    await press(page, "Slot 0: empty");
    await page.getByLabel("Key for Healing Draught").selectOption("0");
    await page.getByRole("button", { name: "Slot 0: Healing Draught" }).getByText("×2").waitFor();
  });

  await t.test("they enter the dungeon together", async () => {
    for (const name of ["Ada", "Bob"]) await realm.tell("teleport", name, "town", "9", "32");
    await until(async () => (await bob.walk(9, 34)).refusal === Reason.NONE);
    await shows(page, "party", "barrow, shard 1");
    await press(page, "Nearby");
    await press(page, "To barrow, a dungeon");
    await Promise.all([shows(page, "dungeon", "Dungeon"), shows(page, "nearby", "Bob")]);
  });

  await t.test("as a game master she kills him, and is muted", async () => {
    await realm.tell("role", "Ada", "gm");
    await say(page, "/kill Bob");
    await shows(page, "party", "dead");
    await say(page, "/help");
    await page.locator(".unfolded #lines", { hasText: "/summon NAME" }).waitFor();
    await realm.tell("mute", "Ada", "--for", "10m");
    await page.getByLabel("Chat").fill("hello?");
    await page.keyboard.press("Enter");
    await shows(page, "lines", /You are muted for another 1[01] min\./);
    await bob.leave();
    await shows(page, "party", "offline");
  });
});

test("her buttons decline, demote, appoint, remove, leave, disband and ignore", async (t) => {
  const [open, realm] = [await startBrowser(t), await startRealm(t)];
  const [page, bob, cy] = await Promise.all([visit(open, realm, "Ada"), addPlayer(t, realm, "Bob"), addPlayer(t, realm, "Cy")]);
  const rank = (name) => bob.circles.find(Circle.GUILD, name)?.rank;
  const choose = (name) => page.locator("#people .member", { hasText: name }).click();
  const agree = async (text, yes) => {
    await press(page, text);
    await press(page, yes);
  };

  const rebuff = next(bob, "rebuff");
  await bob.petition(Circle.PARTY, Verb.ADD, "Ada");
  await press(page, "Decline");
  assert.equal((await rebuff).reason, Reason.DECLINED);

  for (const line of ["/guild create Few", "/guild invite Bob", "/guild invite Cy"]) await say(page, line);
  await until(() => [bob, cy].every(({ circles }) => circles.invitations.length === 1));
  await Promise.all([bob, cy].map((player) => player.petition(Circle.GUILD, Verb.ACCEPT)));
  await page.keyboard.press("Escape");
  for (const name of ["People", "Guild"]) await press(page, name);
  await choose("Cy");
  await agree("Remove", "Yes, remove");
  await until(() => cy.circles.guild.length === 0 && rank("Cy") === undefined);
  await choose("Bob");
  await press(page, "Promote");
  await press(page, "Demote");
  await shows(page, "people", "Promote");
  await agree("Make leader", "Hand over the lead");
  await until(() => rank("Bob") === Member_Rank.LEADER);
  await agree("Leave the guild", "Yes, leave");
  await until(() => bob.circles.guild.length === 1);

  await say(page, "/guild create Fewer");
  await page.getByRole("button", { name: "Disband" }).dblclick();
  await press(page, "Cancel");
  await shows(page, "people", "Fewer · 1 of 1 online");
  await agree("Disband", "Disband for good");
  await page.getByLabel("A new guild's name").waitFor();
  await press(page, "Ignored");
  await page.locator("#people input").fill("Bob");
  await press(page, "Ignore");
  await page.locator("#people .member", { hasText: "Bob" }).waitFor();
});

test("a bow strikes from afar, and other players only where the map allows", async (t) => {
  const world = folder(t, {
    "world.toml": 'start = { map = "town", x = 0, y = 0 }\n[economy]\nkit = [{ item = "bow" }]\n[map.pit]\npvp = true',
    "items.toml": '[bow]\nname = "Bow"\nslot = "hand"\nreach = 7',
    "town.tmx": field(4, 4),
    "pit.tmx": field(9, 4),
  });
  const [open, realm] = [await startBrowser(t), await startRealm(t, ["--world", world])];
  const [page, bob] = await Promise.all([visit(open, realm, "Ada"), addPlayer(t, realm, "Bob")]);
  for (const name of ["Bag", "Wear", "Nearby", "Bob"]) await press(page, name);
  await shows(page, "target", "Whisper");
  assert.equal(await page.getByRole("button", { name: "Attack" }).count(), 0);

  await Promise.all([realm.tell("teleport", "Ada", "pit", "1", "1"), realm.tell("teleport", "Bob", "pit", "7", "1")]);
  await shows(page, "pvp", "PvP");
  for (const name of ["Bob", "Attack"]) await press(page, name);
  await until(() => bob.scene.me?.status.health < bob.scene.me?.status.maxHealth);
  assert.equal((await realm.tell("find", "Ada")).x, 1);

  await press(page, "Invite");
  await until(() => bob.circles.invitations.length === 1);
  await bob.petition(Circle.PARTY, Verb.ACCEPT);
  await page.getByRole("button", { name: "Attack" }).waitFor({ state: "detached" });
});
