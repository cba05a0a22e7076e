import { create, type MessageInitShape } from "@bufbuild/protobuf";
import type { CommandSchema } from "./gen/command_pb.js";
import { Reason } from "./gen/reason_pb.js";
import { type Answer, AnswerSchema } from "./gen/view_pb.js";
import { encode, type Request } from "./link.js";

/** A command, such as `{ case: "attack", value: id }`. command.proto describes each. */
export type Action = NonNullable<MessageInitShape<typeof CommandSchema>["action"]>;

/** Returns an answer that no view has brought. */
export const refusedWith = (refusal: Reason, seq = 0): Answer => create(AnswerSchema, { seq, refusal });

/** Numbers commands, and keeps each until its answer comes. */
export class Commands {
  #seq = 0;
  readonly #unanswered: { seq: number; request: Request; resolve: (answer: Answer) => void }[] = [];

  /** Numbers from 1 again, as after an enter or a resume. */
  restart(): void {
    this.#seq = 0;
  }

  /** A command that cannot be encoded throws, and uses up no number. */
  add(action: Action, epoch: bigint): { seq: number; request: Request; answer: Promise<Answer> } {
    const seq = this.#seq + 1;
    const request: Request = { case: "command", value: { seq, epoch, action } };
    encode(request);
    this.#seq = seq;
    return { seq, request, answer: new Promise((resolve) => this.#unanswered.push({ seq, request, resolve })) };
  }

  answerOldest(answer: Answer): void {
    this.#unanswered.shift()?.resolve(answer);
  }

  /** A command outside the world is refused at once, ahead of any that still wait. */
  refuse(seq: number, reason: Reason): void {
    const index = this.#unanswered.findIndex((command) => command.seq === seq);
    if (index >= 0) this.#unanswered.splice(index, 1)[0]?.resolve(refusedWith(reason, seq));
  }

  /** Lists those that must be sent again after a redirect. */
  after(applied: number): Request[] {
    return this.#unanswered.filter(({ seq }) => seq > applied).map(({ request }) => request);
  }

  abandon(): void {
    for (const { seq, resolve } of this.#unanswered.splice(0)) resolve(refusedWith(Reason.SESSION_OVER, seq));
  }
}
