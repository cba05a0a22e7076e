/** How loud the page is. Each volume is from 0 to 1. */
export interface Volume {
  muted: boolean;
  sounds: number;
  music: number;
}

const KEY = "tickhold.volume";
const USUAL: Volume = { muted: false, sounds: 0.8, music: 0.5 };

/** Returns what the browser has kept, or else the usual volume. */
export function recallVolume(): Volume {
  try {
    const kept = JSON.parse(localStorage.getItem(KEY) ?? "{}") as Partial<Volume>;
    const level = (name: "sounds" | "music"): number =>
      typeof kept[name] === "number" ? Math.min(1, Math.max(0, kept[name])) : USUAL[name];
    return { muted: kept.muted === true, sounds: level("sounds"), music: level("music") };
  } catch {
    return USUAL;
  }
}

export function keepVolume(volume: Volume): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(volume));
  } catch {
    // A browser that refuses storage keeps the volume until the character leaves.
  }
}
