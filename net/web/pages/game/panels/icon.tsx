import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Sprite } from "../draw/sprite.js";
import type { Game } from "../game.js";

/** One of these names the icon: the kind of an item or a skill, or a sprite for the world's module. */
interface IconProps {
  game: Game;
  item?: string;
  skill?: string;
  named?: string;
}

/** The side of an icon's canvas. Pixel art of 8, 12, 16, 24, 32 and 48 pixels fills it evenly. */
const SIDE = 96;

export function iconOf({ game, item = "", skill = "", named = "" }: IconProps): Sprite | undefined {
  const { art } = game.stage;
  return art.sprite(art.index?.items[item]?.icon ?? art.index?.skills[skill]?.icon) ?? art.namedSprite(named);
}

/** It is nothing if the world has no such icon. A name always goes with it, so a screen reader skips it. */
export function Icon(props: IconProps): VNode | null {
  const [sprite, canvas] = [iconOf(props), useRef<HTMLCanvasElement>(null)];
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    context?.clearRect(0, 0, SIDE, SIDE);
    if (context) sprite?.sheet.paintIcon(context, sprite.frameAt(0), SIDE);
  }, [sprite]);
  if (!sprite) return null;
  return (
    <canvas ref={canvas} class={sprite.sheet.smooth ? "icon" : "icon sharp"} width={SIDE} height={SIDE} aria-hidden />
  );
}
