import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Client, Reason } from "@tickhold/client";
import WebSocket from "ws";
import { field, folder, MARKUP, photograph, press, shows, startBrowser, startRealm } from "./realm.js";

const SECRET = "a secret that the site and the game share";

const world = {
  "world.toml": `start = { map = "town", x = 4, y = 4 }`,
  "town.tmx": field(9, 9),
  "main.lua": `
    game.on("command", "grow", function(e) game.reward(e.id, 1000) end)
    game.on("login", function(e) if e.account == "Eve" then return "No ${MARKUP}" end end)`,
};

function start(t) {
  const settings = ["issuer=site", "audience=game", `secret=${SECRET}`, "login_url=https://site.test/play"];
  return startRealm(t, ["--world", folder(t, world), ...settings.flatMap((setting) => ["--set", `jwt.${setting}`])]);
}

function sign(name, life = 600) {
  const iat = Date.now() / 1000;
  const parts = [{ alg: "HS256" }, { iss: "site", aud: "game", sub: `id of ${name}`, preferred_username: name, iat, exp: iat + life }];
  const text = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${text}.${createHmac("sha256", SECRET).update(text).digest("base64url")}`;
}

async function fill(page, values) {
  for (const [label, value] of Object.entries(values)) await page.getByLabel(label, { exact: true }).fill(value);
}

test("a guest registers, changes its password, logs out everywhere, exports and deletes", async (t) => {
  const open = await startBrowser(t);
  const realm = await start(t);
  const page = await open(realm.play);
  await press(page, "Play as a guest");
  await shows(page, "name", "Guest-");
  const character = await page.locator("#name").textContent();
  await page.keyboard.press("Enter");
  await page.keyboard.type("/grow\n");
  await shows(page, "guest", "Register");
  await photograph(page, "guest-offer");
  await press(page, "Keep it");
  await fill(page, { Name: "ada", Password: "correct horse" });
  await photograph(page, "guest-account");
  await press(page, "Register");
  await shows(page, "name", character);
  assert.equal(await page.locator("#guest").count(), 0);
  assert.equal(await page.evaluate(() => localStorage.length), 0);
  await page.reload();
  await shows(page, "name", character);

  await press(page, "Account");
  await fill(page, { "Present password": "wrong horse", "New password": "battery staple" });
  await press(page, "Change the password");
  await shows(page, "trouble", "The password is wrong");
  await fill(page, { "Present password": "correct horse" });
  await press(page, "Change the password");
  await shows(page, "news", "changed");
  await photograph(page, "account");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download my data")]);
  assert.equal(JSON.parse(readFileSync(await download.path(), "utf8")).characters[0].name, character);

  const other = await open(realm.play);
  const logIn = async () => {
    await fill(other, { Name: "ada", Password: "battery staple" });
    await press(other, "Log in");
  };
  await logIn();
  await shows(other, "choices", character);
  await press(page, "Log out everywhere");
  await Promise.all([shows(page, "news", "logged out"), shows(other, "trouble", "logged out")]);
  await logIn();
  for (const name of ["Account", "Delete the account"]) await press(other, name);
  await fill(other, { Password: "battery staple" });
  for (const name of ["Delete", "Delete for good"]) await press(other, name);
  await shows(other, "news", "deleted");
  await assert.rejects(realm.tell("find", character), /no character/);
});

test("the page takes a JWT from its address, and neither keeps it nor puts it in a request", async (t) => {
  const open = await startBrowser(t);
  const realm = await start(t);
  const page = await open(realm.play);
  assert.equal(await page.getByRole("link", { name: "Log in at site.test" }).getAttribute("href"), "https://site.test/play");
  await photograph(page, "site-login");
  const [token, sent] = [sign("Ada"), []];
  page.on("request", (request) => sent.push(request.url().split("#")[0], request.headers().referer));
  page.on("websocket", (socket) => sent.push(socket.url()));
  await page.goto(`${realm.play}#token=${token}`);
  for (const name of ["Create", "Play Ada, level 1"]) await press(page, name);
  await shows(page, "name", "Ada");
  const kept = await page.evaluate(() => JSON.stringify([location.href, { ...sessionStorage }, { ...localStorage }]));
  assert.ok(sent.some((url) => url?.startsWith("ws:")));
  assert.ok(!`${kept} ${sent}`.includes(token.split(".")[2]));
  await page.reload();
  await shows(page, "name", "Ada");

  await shows(await open(`${realm.play}#id_token=${sign("Bob", -100)}`), "trouble", "expired");
  const eve = await open(realm.play);
  await fill(eve, { Name: "Eve", Password: "correct horse" });
  await press(eve, "Register");
  await shows(eve, "trouble", `No ${MARKUP}`);
});

test("the client ties a guest to a JWT", async (t) => {
  const realm = await start(t);
  const connect = async () => {
    const client = await Client.connect(`ws://${realm.listen}`, { open: (url) => new WebSocket(url) });
    t.after(() => client.close());
    return client;
  };
  const [first, second] = [await connect(), await connect()];
  const { guestKey, characters } = await first.guest();
  assert.equal((await first.linkGuest(sign("Ada"))).guest, false);
  await assert.rejects(second.guest(guestKey), { reason: Reason.BAD_CREDENTIALS });
  assert.deepEqual((await second.logInByJwt(sign("Ada"))).characters, characters);
  await second.deleteAccount();
  assert.ok(second.closed);
});
