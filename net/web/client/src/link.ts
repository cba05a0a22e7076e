import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Reason } from "./gen/reason_pb.js";
import { ClientMessageSchema, type ServerMessage, ServerMessageSchema } from "./gen/session_pb.js";
import { Refusal } from "./refusal.js";

/** What the client needs of a WebSocket. A browser's has it, and so has that of the package ws. */
export interface Socket {
  binaryType: string;
  send(data: Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: "open" | "close" | "error", listener: (event: object) => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
}

export type Request = NonNullable<MessageInitShape<typeof ClientMessageSchema>["body"]>;
export type Reply = ServerMessage["body"];

const MAX_FRAME = 16 << 10;

export function join(first: Uint8Array, second: Uint8Array): Uint8Array<ArrayBuffer> {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** Returns a request's frame. It throws if a field has a value that its type cannot hold. */
export function encode(body: Request): Uint8Array<ArrayBuffer> {
  const message = toBinary(ClientMessageSchema, create(ClientMessageSchema, { body }));
  const prefix: number[] = [];
  let size = message.length;
  for (; size > 0x7f; size >>>= 7) prefix.push((size & 0x7f) | 0x80);
  return join(Uint8Array.of(...prefix, size), message);
}

/** One connection: frames in and out, and the reason that it ended. */
export class Link {
  #unread: Uint8Array = new Uint8Array();
  #early: Uint8Array<ArrayBuffer>[] | undefined = []; // until the socket opens
  #trouble = "";
  #ended = false;

  constructor(
    private readonly socket: Socket,
    private readonly onReply: (reply: Reply) => void,
    private readonly onEnd: (why: Refusal) => void,
  ) {
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => {
      for (const frame of this.#early ?? []) socket.send(frame);
      this.#early = undefined;
    });
    socket.addEventListener("message", (event) => this.#read(new Uint8Array(event.data as ArrayBuffer)));
    socket.addEventListener("error", (event) => (this.#trouble = "message" in event ? `: ${event.message}` : ""));
    socket.addEventListener("close", () => {
      this.end(new Refusal(Reason.NONE, (this.#early ? "cannot connect" : "the connection was lost") + this.#trouble));
    });
  }

  send(body: Request): void {
    const frame = encode(body);
    if (this.#early) this.#early.push(frame);
    else if (!this.#ended) this.socket.send(frame);
  }

  end(why: Refusal): void {
    if (this.#ended) return;
    this.drop();
    this.onEnd(why);
  }

  /** Ends it, and tells nobody. */
  drop(): void {
    this.#ended = true;
    this.socket.close();
  }

  #read(data: Uint8Array): void {
    this.#unread = this.#unread.length > 0 ? join(this.#unread, data) : data;
    while (!this.#ended) {
      let reply: Reply | undefined;
      try {
        reply = this.#next();
      } catch (error) {
        this.end(new Refusal(Reason.GARBLED, `the server does not speak this protocol: ${error}`));
      }
      if (!reply) return;
      if (reply.case === "goodbye") this.end(new Refusal(reply.value.reason, reply.value.detail));
      else this.onReply(reply);
    }
  }

  #next(): Reply | undefined {
    let size = 0;
    for (const [at, byte] of this.#unread.entries()) {
      size |= (byte & 0x7f) << (7 * at);
      if (size > MAX_FRAME || at > 2) throw new Error("a frame is too large");
      if (byte > 0x7f) continue;
      const end = at + 1 + size;
      if (end > this.#unread.length) return undefined;
      const message = fromBinary(ServerMessageSchema, this.#unread.subarray(at + 1, end));
      this.#unread = this.#unread.subarray(end);
      return message.body;
    }
    return undefined;
  }
}
