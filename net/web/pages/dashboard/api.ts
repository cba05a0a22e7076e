// The parts of the admin API that the dashboard reads.

/** A shard's ticks in the last 10 s. */
export interface RecentTicks {
  ticks: number;
  late: number;
  p99_ms: number;
  worst_ms: number;
  phase_ms: Record<string, number>;
}

export interface Shard {
  map: string;
  number: number;
  characters: number;
  capacity: number;
  draining: boolean;
  stalled?: boolean;
  /** How far it has lowered its view rate, from 0 to 4. */
  degradation: number;
  dungeon?: boolean;
  recent?: RecentTicks;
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
  save_error?: string;
  world_digest: string;
  shards: Shard[];
  nodes?: Node[];
}

export interface World {
  name: string;
  tick_rate: number;
  maps: { name: string; exits: string[]; hash: string }[];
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

export interface Character {
  name: string;
  online: boolean;
  map: string;
  x: number;
  y: number;
  shard: number;
  state: string;
  health: number;
  level: number;
  account?: string;
  node?: string;
}

export interface LogEntry {
  time: number;
  actor: string;
  via: string;
  text: string;
  outcome: string;
}

export interface ScriptError {
  file: string;
  line: number;
  count: number;
  time: number;
  map: string;
  message: string;
  traceback?: string;
}

export type Sample = Record<
  "online" | "cores" | "tick_p99_ms" | "tick_worst_ms" | "late_ticks_per_s" | "handoffs_per_s" | "save_lag_ms",
  number
>;

/** The server's own reason for not doing something. Any other error leaves open whether it was done. */
export class Refused extends Error {}

const SESSION = "tickhold.admin";
const UNAUTHORIZED = 401;
/** A question is given up after this long, as its connection may be dead. A command, such as a reload, never is. */
const QUESTION_TIMEOUT = 10_000;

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
    signal: method === "GET" ? AbortSignal.timeout(QUESTION_TIMEOUT) : undefined,
    body: body && JSON.stringify(body),
  });
  const answer: unknown = await response.json();
  if (response.status === UNAUTHORIZED && path !== "session") sessionStorage.removeItem(SESSION);
  if (!response.ok) throw new Refused((answer as { error: string }).error);
  const warning = response.headers.get("Tickhold-Warning");
  if (warning) warn?.(warning);
  return answer as T;
}

export const get = <T>(path: string): Promise<T> => call<T>("GET", path);
export const mapPath = (map: string): string => `maps/${encodeURIComponent(map)}`;
