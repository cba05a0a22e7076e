import { Reason } from "./gen/reason_pb.js";
import type { Realm } from "./gen/session_pb.js";
import type { Request } from "./link.js";
import type { Refusal } from "./refusal.js";

/** How a client that has resumed can log in again, if a later resume comes too late. */
export interface Fallback {
  character: bigint;
  guestKey?: string;
  loginKey?: string;
}

const RETRY_PAUSE = 500;
const TRANSIENT = [
  Reason.NONE,
  Reason.SILENT,
  Reason.TOO_SLOW,
  Reason.SHUTTING_DOWN,
  Reason.BUSY,
  Reason.NODE_UNREACHABLE,
  Reason.TOO_MANY_CONNECTIONS,
];

/** What it takes to get back into the world after a lost link, and when that is worth trying. */
export class Recovery {
  token = "";
  login?: Request;
  character?: bigint;

  keep({ character, loginKey, guestKey }: Fallback): void {
    this.character = character;
    if (loginKey) this.login = { case: "loginKey", value: loginKey };
    if (guestKey) this.login = { case: "guest", value: guestKey };
  }

  canStart(why: Refusal): boolean {
    return !!this.token && TRANSIENT.includes(why.reason);
  }

  /** Another node of a realm may do what one has failed at. */
  canRetry(why: Refusal, realm: Realm | undefined): boolean {
    return TRANSIENT.includes(why.reason) || (!!realm && why.reason === Reason.SERVER_ERROR);
  }

  /** The pause varies, so that the clients of a server do not all come back at once. */
  pause(): Promise<void> {
    return new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE * (1 + Math.random())));
  }
}
