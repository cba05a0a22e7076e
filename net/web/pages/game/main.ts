import { Client, type Refusal } from "@tickhold/client";
import { byId, eachFrame } from "../shared/dom.js";
import { ChatBox } from "./chat.js";
import { bindControls } from "./controls.js";
import { comeIn, forgetSession, showTrouble } from "./door.js";
import { Hud } from "./hud.js";
import { showLines } from "./lines.js";
import { People } from "./people.js";
import { Pilot } from "./pilot.js";
import { Stage } from "./stage.js";
import { announceQuests } from "./story.js";

const HUD_PAUSE = 100;

async function play(): Promise<void> {
  const address = new URL("ws", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const client = await Client.connect(address.href);
  new Worker("pulse.js").onmessage = () => client.keepAlive();
  client.on("close", showTrouble);
  document.title = byId("title").textContent = client.welcome.world;

  const hud = new Hud(client);
  const pilot = new Pilot(client, (text) => hud.notify(text));
  const stage = new Stage(client, pilot, byId<HTMLCanvasElement>("world"));
  const chat = new ChatBox(client);
  const people = new People(client, pilot, chat);
  showLines(client, (name) => chat.whisperTo(name));
  announceQuests(client, (text) => hud.notify(text));
  await comeIn(client);

  byId("door").hidden = true;
  byId("play").hidden = false;
  byId("leave").onclick = async () => {
    forgetSession();
    await client.leave().finally(() => location.reload());
  };
  bindControls(client, pilot, stage, chat);
  eachFrame(() => stage.draw());
  setInterval(() => {
    pilot.act();
    hud.update(pilot, chat);
    people.update();
  }, HUD_PAUSE);
}

play().catch((why: Refusal) => showTrouble(why));
