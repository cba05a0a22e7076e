import { keepVolume, recallVolume, type Volume } from "./volume.js";

/** In a crowd, at most so many sounds play at once. The character's own may be twice as many. */
const MAX_VOICES = 10;
/** In seconds: the least time between two starts of a sound, how late one may start, and how long music fades. */
const REPEAT_GAP = 0.06;
const MOST_DELAY = 0.3;
const FADE = 0.8;

interface Output {
  context: AudioContext;
  sounds: GainNode;
  music: GainNode;
}

interface Loaded {
  buffer: Promise<AudioBuffer | undefined>;
  /** When it last started, and how loud. */
  startedAt: number;
  loudness: number;
}

/** Plays sounds and music by their addresses. It downloads nothing before a gesture, or while it is muted. */
export class Speaker {
  volume = recallVolume();

  #output?: Output;
  #sounds = new Map<string, Loaded | undefined>();
  #voices = 0;
  #wantedMusic = "";
  #music?: { address: string; gain: GainNode; source: AudioBufferSourceNode };
  #gestured = navigator.userActivation?.hasBeenActive ?? false;

  constructor(private readonly signal: AbortSignal) {
    const wake = (): void => {
      this.#gestured = true;
      this.#update();
    };
    for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, wake, { signal, capture: true });
    document.addEventListener("visibilitychange", () => this.#update(), { signal });
    signal.addEventListener("abort", () => void this.#output?.context.close());
  }

  setVolume(change: Partial<Volume>): void {
    keepVolume((this.volume = { ...this.volume, ...change }));
    this.#update();
  }

  /** Names all sounds that may be played, so that each is there in time, and the music, or "" for none. */
  prepare(sounds: string[], music: string): void {
    this.#sounds = new Map(sounds.map((address) => [address, this.#sounds.get(address)]));
    this.#wantedMusic = music;
    this.#update();
  }

  /** Plays a sound with a loudness up to 1, from a side between -1, which is left, and 1. */
  play(address: string, loudness: number, side: number): void {
    const [output, sound] = [this.#output, this.#sounds.get(address)];
    if (output?.context.state !== "running" || !sound || this.volume.muted || this.volume.sounds === 0) return;
    const { context } = output;
    const asked = context.currentTime;
    if (asked - sound.startedAt < REPEAT_GAP && loudness <= sound.loudness) return;
    [sound.startedAt, sound.loudness] = [asked, loudness];
    void sound.buffer.then((buffer) => {
      if (!buffer || context.currentTime - asked > MOST_DELAY || this.signal.aborted) return;
      if (this.#voices >= (loudness === 1 ? 2 : 1) * MAX_VOICES) return;
      this.#voices++;
      const source = new AudioBufferSourceNode(context, { buffer });
      source.onended = () => this.#voices--;
      source
        .connect(new GainNode(context, { gain: loudness }))
        .connect(new StereoPannerNode(context, { pan: side }))
        .connect(output.sounds);
      source.start();
    });
  }

  #update(): void {
    const { muted, sounds, music } = this.volume;
    const silent = muted || document.hidden || (this.#sounds.size === 0 && !this.#wantedMusic);
    if (this.signal.aborted || !this.#gestured) return;
    if (silent) return void this.#output?.context.suspend();
    const output = (this.#output ??= openOutput());
    void output.context.resume();
    // The ear hears a square as an even slope.
    [output.sounds.gain.value, output.music.gain.value] = [sounds ** 2, music ** 2];
    for (const [address, sound] of this.#sounds) {
      if (!sound && sounds > 0)
        this.#sounds.set(address, { buffer: decode(output.context, address), startedAt: -Infinity, loudness: 0 });
    }
    this.#changeMusic(output, music > 0 ? this.#wantedMusic : "");
  }

  #changeMusic({ context, music: bus }: Output, address: string): void {
    const old = this.#music;
    if (address === (old?.address ?? "")) return;
    old?.gain.gain.setTargetAtTime(0, context.currentTime, FADE / 4);
    if (old?.source.buffer) old.source.stop(context.currentTime + FADE);
    this.#music = undefined;
    if (!address) return;
    const [gain, source] = [new GainNode(context, { gain: 0 }), new AudioBufferSourceNode(context, { loop: true })];
    const music = (this.#music = { address, gain, source });
    void decode(context, address).then((buffer) => {
      if (!buffer || this.#music !== music || this.signal.aborted) return;
      source.buffer = buffer;
      source.connect(gain).connect(bus);
      gain.gain.setTargetAtTime(1, context.currentTime, FADE / 4);
      source.start();
    });
  }
}

function openOutput(): Output {
  const context = new AudioContext();
  const [sounds, music] = [new GainNode(context), new GainNode(context)];
  // Many sounds at once would otherwise crackle.
  sounds.connect(new DynamicsCompressorNode(context, { threshold: -6, knee: 6 })).connect(context.destination);
  music.connect(context.destination);
  return { context, sounds, music };
}

/** In milliseconds, before each try to download a sound. */
const PAUSES = [0, 2000, 15_000];

async function decode(context: AudioContext, address: string): Promise<AudioBuffer | undefined> {
  for (const pause of PAUSES) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (context.state === "closed") break;
    try {
      return await context.decodeAudioData(await (await fetch(address)).arrayBuffer());
    } catch (error) {
      console.warn(`The sound ${address} cannot be played.`, error);
    }
  }
  return undefined;
}
