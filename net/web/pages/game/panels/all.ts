import type { Panel } from "../ui/panel.js";
import { bag } from "./bag.js";
import { container } from "./container.js";
import { crafting } from "./crafting.js";
import { death } from "./death.js";
import { dialogue } from "./dialogue.js";
import { guest } from "./guest.js";
import { invitation } from "./invitation.js";
import { journal } from "./journal.js";
import { leaderboards } from "./leaderboards.js";
import { mailbox } from "./mailbox.js";
import { market } from "./market.js";
import { nearby } from "./nearby.js";
import { party } from "./party.js";
import { people } from "./people.js";
import { pets } from "./pets.js";
import { sheet } from "./sheet.js";
import { skills } from "./skills.js";
import { sound } from "./sound.js";
import { target, targetActions } from "./target.js";
import { trade, tradeRequest } from "./trade.js";

/** In the order of the menu, and of each place. */
export const PANELS: Panel[] = [
  nearby,
  bag,
  sheet,
  skills,
  crafting,
  people,
  leaderboards,
  sound,
  dialogue,
  container,
  ...mailbox,
  ...market,
  trade,
  death,
  invitation,
  tradeRequest,
  target,
  targetActions,
  guest,
  party,
  pets,
  journal,
];
