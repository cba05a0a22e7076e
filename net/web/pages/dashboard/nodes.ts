import { byId, h, refresh } from "../shared/dom.js";
import { call, type Node } from "./api.js";
import { run } from "./results.js";

function troubles(node: Node): string[] {
  return [
    !node.answered && `did not answer: ${node.error ?? ""}`,
    node.paused && "paused",
    node.draining && "draining",
    node.maps_differ && "its maps differ",
    node.cut_off_from && `does not hear ${node.cut_off_from.join(", ")}`,
  ].filter((text) => typeof text === "string");
}

function newRow({ name, address, draining }: Node): HTMLElement {
  const onclick = (): boolean =>
    run(draining ? `Call off the drain of ${name}` : `Drain the node ${name}`, async () => {
      await call("POST", draining ? "undrain" : "drain", { node: name });
      return draining ? "It takes shards again." : "Its shards are moving. It may be stopped when it has none.";
    });
  const button = h("button", { type: "button", onclick }, draining ? "Call off" : "Drain");
  return h("tr", {}, h("th", {}, name), h("td", { className: "dim" }, address), h("td"), h("td"), h("td", {}, button));
}

/** Shows a row for each node. Its numbers change in place, so that its button stays under the pointer. */
export function showNodes(nodes: Node[]): void {
  byId("members").hidden = nodes.length === 0;
  const body = byId<HTMLTableSectionElement>("nodes");
  refresh(
    body,
    nodes.map(({ name, address, draining }) => [name, address, draining]),
    () => nodes.map(newRow),
  );
  for (const [i, node] of nodes.entries()) {
    const [, , load, state] = body.rows.item(i)?.cells ?? [];
    if (!load || !state) continue;
    const figures = `${node.online} online · ${node.connections} connections · ${node.shards} shards`;
    load.textContent = node.answered ? figures : "";
    Object.assign(state, {
      textContent: troubles(node).join("; ") || "ok",
      className: troubles(node).length > 0 ? "bad" : "",
    });
  }
}
