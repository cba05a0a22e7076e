// The parts of the admin API that the dashboard reads.

export interface Shard {
  map: string;
  number: number;
  characters: number;
  capacity: number;
  draining: boolean;
  stalled?: boolean;
  dungeon?: boolean;
  tick_ms: number;
  inbox: number;
  node?: string;
}

export interface Node {
  name: string;
  address: string;
  answered: boolean;
  error?: string;
  paused: boolean;
  draining: boolean;
  maps_differ: boolean;
  cut_off_from?: string[];
  online: number;
  connections: number;
  shards: number;
}

export interface Status {
  online: number;
  queued: number;
  connections: number;
  stalled: boolean;
  shards: Shard[];
  nodes?: Node[];
}

export interface World {
  name: string;
  tick_rate: number;
  maps: { name: string; exits: string[] }[];
}

export interface Flow {
  from: string;
  to: string;
  count: number;
}

export interface Figure {
  name: string;
  kind: string;
  state: string;
  x: number;
  y: number;
}

export interface Deed {
  time: number;
  actor: string;
  via: string;
  request: string;
  body: string;
  outcome: string;
}

export type Sample = Record<"online" | "cores" | "tick_ms" | "handoffs_per_s" | "save_lag_ms", number>;

export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const SESSION = "tickhold.admin";
const UNAUTHORIZED = 401;

export const hasSession = (): boolean => sessionStorage.getItem(SESSION) !== null;

/** Exchanges a link's ticket for a credential, which expires when the link does. */
export async function openSession(ticket: string): Promise<void> {
  sessionStorage.setItem(SESSION, (await call<{ token: string }>("POST", "session", { ticket })).token);
}

/** Makes a request. If the answer lacks the part of some node, warn is told why. */
export async function call<T>(method: string, path: string, body?: object, warn?: (text: string) => void): Promise<T> {
  const response = await fetch(`api/${path}`, {
    method,
    headers: { Authorization: `Bearer ${sessionStorage.getItem(SESSION) ?? ""}` },
    body: body && JSON.stringify(body),
  });
  const answer: unknown = await response.json();
  if (response.status === UNAUTHORIZED && path !== "session") sessionStorage.removeItem(SESSION);
  if (!response.ok) throw new Refused(response.status, (answer as { error: string }).error);
  const warning = response.headers.get("Tickhold-Warning");
  if (warning) warn?.(warning);
  return answer as T;
}

export const get = <T>(path: string): Promise<T> => call<T>("GET", path);
export const mapPath = (map: string): string => `maps/${encodeURIComponent(map)}`;

/** Repeats a question while the page is visible and has a session, with never more than one under way. */
export function poll(pause: number, ask: () => Promise<void>, failed: (error: Error) => void = () => undefined): void {
  if (!hasSession()) return failed(new Refused(UNAUTHORIZED, "The link has expired."));
  void (document.hidden ? Promise.resolve() : ask()).catch(failed).finally(() => setTimeout(() => poll(pause, ask, failed), pause));
}
