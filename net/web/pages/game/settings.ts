import { byId } from "../shared/dom.js";

/** A world's texts in one language. Each has its forms by plural category, and always the form "other". */
export interface Language {
  language: string;
  words: Record<string, Partial<Record<Intl.LDMLPluralRule, string>> & { other: string }> | null;
}

interface Settings {
  title: string;
  /** Whether the logo stands in for the title, as the world has given no title of its own. */
  logoOnly: boolean;
  /** These are addresses, or empty. */
  logo: string;
  module: string;
  /** The best for this browser is first. */
  languages: Language[];
  /** Their names, by kind. */
  factions: Record<string, string>;
}

/** What the server has written into the page for this world. */
export const settings = JSON.parse(byId("settings").textContent ?? "") as Settings;
