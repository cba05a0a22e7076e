import { byId } from "../shared/dom.js";
import { get, hasSession, openSession, Refused, type World } from "./api.js";
import { Board } from "./board.js";

function complain(error: Error): void {
  byId("trouble").textContent = error instanceof Refused ? error.message : "The server does not answer.";
}

function askForLink(): void {
  byId("summary").textContent = byId("age").textContent = "";
  byId("board").hidden = true;
  byId("door").hidden = false;
}

async function open(): Promise<void> {
  const ticket = location.hash.slice(1);
  if (ticket) {
    history.replaceState(null, "", location.pathname);
    await openSession(ticket);
  }
  if (!hasSession()) return askForLink();
  new Board(await get<World>("world")).start(() => {
    askForLink();
    byId("trouble").textContent = "The link has expired.";
  });
}

byId("door").onsubmit = (event) => {
  event.preventDefault();
  const link = byId<HTMLInputElement>("link");
  const [, ticket] = link.value.trim().split("#");
  link.value = "";
  if (ticket) location.hash = ticket;
  else byId("trouble").textContent = "That is not a link to the dashboard. The command below prints one.";
};
addEventListener("hashchange", () => location.reload());

open().catch((error: Error) => {
  askForLink();
  complain(error);
});
