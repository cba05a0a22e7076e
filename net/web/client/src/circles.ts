import type { Action } from "./commands.js";
import { type Invitation, type Member, Petition_Verb, type Roll, Roll_Circle } from "./gen/social_pb.js";

/** As many as a server keeps. */
const MAX_INVITATIONS = 8;

/** The lists of people that a character has. They outlast handoffs. */
export class Circles {
  /** Empty unless the character is in a guild. */
  guildName = "";

  readonly #lists = new Map<Roll_Circle, Map<string, Member>>();
  #invitations: Invitation[] = [];

  /** @param now returns the realm time */
  constructor(private readonly now: () => number) {}

  /** The whole party, the character too, or nobody. */
  get party(): Member[] {
    return this.of(Roll_Circle.PARTY);
  }

  get guild(): Member[] {
    return this.of(Roll_Circle.GUILD);
  }

  get friends(): Member[] {
    return this.of(Roll_Circle.FRIENDS);
  }

  get ignored(): Member[] {
    return this.of(Roll_Circle.IGNORED);
  }

  /** Those that are unanswered and have not expired, the latest last. */
  get invitations(): Invitation[] {
    return this.#invitations.filter(({ expires }) => Number(expires) > this.now());
  }

  of(circle: Roll_Circle): Member[] {
    return [...(this.#lists.get(circle)?.values() ?? [])];
  }

  /** Returns the member of a circle with a name, as the server spells it. */
  find(circle: Roll_Circle, name: string): Member | undefined {
    return this.of(circle).find((member) => member.name === name);
  }

  apply({ circle, afresh, name, members, gone }: Roll): void {
    const list = (afresh ? undefined : this.#lists.get(circle)) ?? new Map<string, Member>();
    for (const key of gone) list.delete(key);
    for (const member of members) list.set(member.key, member);
    this.#lists.set(circle, list);
    if (afresh && circle === Roll_Circle.GUILD) this.guildName = name;
    if (list.size > 0) this.#invitations = this.#invitations.filter((invitation) => invitation.circle !== circle); // it can be in only one
  }

  /** Returns circles with these invitations and empty lists, for another node to fill. */
  renewed(): Circles {
    const next = new Circles(this.now);
    next.#invitations = this.#invitations;
    return next;
  }

  addInvitation(invitation: Invitation): void {
    const others = this.invitations.filter(({ circle, from }) => circle !== invitation.circle || from !== invitation.from);
    this.#invitations = [...others, invitation].slice(-MAX_INVITATIONS);
  }

  /** Returns the invitation from a name, or with none the latest. */
  invitationTo(circle: Roll_Circle, from = ""): Invitation | undefined {
    return this.invitations.filter((open) => open.circle === circle && (!from || open.from.toLowerCase() === from.toLowerCase())).pop();
  }

  forget(invitation: Invitation): void {
    this.#invitations = this.#invitations.filter((open) => open !== invitation);
  }

  /** Returns the invitation that a command accepts or declines, as a petition or in shorthand. */
  invitationAnsweredBy(action: Action): Invitation | undefined {
    if (action.case === "petition") {
      const { circle = Roll_Circle.PARTY, verb, name } = action.value;
      const answers = verb === Petition_Verb.ACCEPT || verb === Petition_Verb.DECLINE;
      return answers ? this.invitationTo(circle, name) : undefined;
    }
    const line = action.case === "say" ? action.value.toLowerCase() : "";
    const [, circle, name] = /^\/(party|guild) +(?:accept|decline)(?: +(\S+))? *$/.exec(line) ?? [];
    return circle ? this.invitationTo(circle === "party" ? Roll_Circle.PARTY : Roll_Circle.GUILD, name) : undefined;
  }
}
