import type { VNode } from "preact";
import type { Context } from "../game.js";
import { t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Button } from "../ui/widgets.js";

function Body({ game }: Context): VNode {
  const { speaker } = game.stage.sound;
  const { volume } = speaker;
  return (
    <>
      {(["sounds", "music"] as const).map((name) => (
        <label key={name} class="row line volume">
          <span>{t(`sound.${name}`)}</span>
          <input
            class="grow"
            type="range"
            step={5}
            value={Math.round(100 * volume[name])}
            onPointerUp={() => document.getElementById("sound")?.focus()} // so that the keys play again
            onInput={({ currentTarget }) => speaker.setVolume({ [name]: currentTarget.valueAsNumber / 100 })}
          />
        </label>
      ))}
      <Button pressed={volume.muted} act={() => speaker.setVolume({ muted: !speaker.volume.muted })}>
        {t("sound.mute")}
      </Button>
    </>
  );
}

export const sound: Panel = {
  id: "sound",
  place: "window",
  title: () => t("menu.sound"),
  menu: { label: () => t("menu.sound"), key: "U" },
  present: ({ game }) => game.stage.sound.present,
  Body,
};
