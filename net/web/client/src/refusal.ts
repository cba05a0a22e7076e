import { Reason } from "./gen/reason_pb.js";

/** Returns a reason as the server's logs spell it, such as "out_of_range". */
export function label(reason: Reason): string {
  return (Reason[reason] ?? `reason_${reason}`).toLowerCase();
}

/** Why a request failed or a connection ended. The reason NONE means that the server gave none. */
export class Refusal extends Error {
  constructor(
    readonly reason: Reason,
    detail: string,
  ) {
    super(detail || label(reason));
    this.name = "Refusal";
  }
}
