import type { Node, Realm } from "./gen/session_pb.js";

/** Returns where a client that is connected to url finds a node, unless that would give up encryption. */
export function urlOf({ websocket, address }: Node, url: string): string | undefined {
  const next = websocket || (address.startsWith("tls://") ? address.replace("tls", "wss") : `ws://${address}`);
  return url.startsWith("wss:") && !next.startsWith("wss:") ? undefined : next;
}

/** Returns the next to try after the node at last has failed. The address that the client began with has a turn too. */
export function nextUrl(realm: Realm | undefined, first: string, last: string): string {
  const all = [...new Set([...(realm?.nodes ?? []).flatMap((node) => urlOf(node, first) ?? []), first])];
  return all[(all.indexOf(last) + 1) % all.length] ?? first;
}
