import { type Action, label, Reason } from "@tickhold/client";

export const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1).replaceAll("_", " ")}.`;

/** Returns a time in the largest unit that suits it, rounded up. */
export function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 100) return `${seconds} s`;
  if (seconds < 6000) return `${Math.ceil(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${Math.ceil(seconds / 3600)} h` : `${Math.ceil(seconds / 86_400)} days`;
}

/** The longest wait that an answer can give, which a mute with no end has. */
const LONGEST_WAIT = 2 ** 32 - 1;

type Wording = Partial<Record<Reason, string>>;

const GENERAL: Wording = {
  [Reason.COOLDOWN]: "That is not ready yet.",
  [Reason.DEAD]: "You must be alive for that.",
  [Reason.FORBIDDEN]: "You may not do that.",
  [Reason.IN_PARTY]: "Your party stays in one shard, which only its leader may change.",
  [Reason.NO_LINE_OF_SIGHT]: "Something is in the way.",
  [Reason.NO_MANA]: "You have too little mana.",
  [Reason.NODE_UNREACHABLE]: "That part of the world cannot be reached just now. Try again in a moment.",
  [Reason.NOT_A_MEMBER]: "That name is not on the list.",
  [Reason.NOT_FRIENDLY]: "That skill is for friends.",
  [Reason.NOT_HOSTILE]: "That is no enemy of yours.",
  [Reason.OUT_OF_RANGE]: "That is too far away.",
  [Reason.RESERVED]: "That is someone else's for now.",
  [Reason.TOO_MANY_DUNGEONS]: "Every dungeon is taken. Try again in a while.",
  [Reason.UNKNOWN_COMMAND]: "There is no such command. /help lists them.",
  [Reason.UNKNOWN_SKILL]: "You have not learned that skill.",
};

const SPEECH: Wording = {
  [Reason.COOLDOWN]: "You are speaking too fast.",
  [Reason.DEAD]: "The dead are not heard nearby. Choose another channel.",
  [Reason.INVALID]: "That cannot be sent. Check its form and its length.",
  [Reason.WRONG_PHASE]: "That was not sent, as the link is down.",
  [Reason.SESSION_OVER]: "The link was lost, so that may not have been sent.",
};

const BY_COMMAND: Record<string, Wording | undefined> = {
  say: SPEECH,
  chat: SPEECH,
  petition: { [Reason.COOLDOWN]: "You are asking too fast.", [Reason.INVALID]: "That name will not do.", [Reason.FULL]: "Your lists of friends and ignored are full." },
  cast: { [Reason.TARGET_GONE]: "That skill needs a target." },
  use: { [Reason.NOT_ENOUGH]: "You have none left." },
};

/** Says why a command was refused, or came to nothing. */
export function explain(reason: Reason, waitMs = 0, command?: Action["case"]): string {
  if (reason === Reason.MUTED) return waitMs > 0 && waitMs < LONGEST_WAIT ? `You are muted for another ${duration(waitMs)}.` : "You are muted.";
  const text = BY_COMMAND[command ?? ""]?.[reason] ?? GENERAL[reason] ?? sentence(label(reason));
  return waitMs ? `${text} Wait ${duration(waitMs)}.` : text;
}
