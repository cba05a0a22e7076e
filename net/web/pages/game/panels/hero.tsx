import { Member_Rank, Roll_Circle } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context } from "../game.js";
import { conditionsOf } from "../play/standing.js";
import { duration, fromKind, t } from "../text.js";
import { Bar } from "../ui/widgets.js";
import { Icon } from "./icon.js";

function Buffs({ game, scene, me }: Context): VNode {
  const running = (scene.vigour?.buffs ?? []).filter(({ until }) => Number(until) > scene.now());
  return (
    <div id="buffs" class="row">
      {conditionsOf(me).map((condition) => (
        <span key={condition} class={condition === "immune" ? "tag good" : "tag bad"}>
          {t(`condition.${condition}`)}
        </span>
      ))}
      {running.map(({ skill, name, harmful, until }) => (
        <span key={skill} class={harmful ? "tag bad" : "tag good"}>
          <Icon game={game} skill={skill} />
          {name || fromKind(skill)} {duration(Number(until) - scene.now())}
        </span>
      ))}
    </div>
  );
}

/** The character's own frame. Its height never changes, as that would move the panels under it. */
export function Hero(context: Context): VNode {
  const { game, scene, me } = context;
  const { health, maxHealth, level } = me.status;
  const { map, shard, dungeon, pvp } = scene.arrival;
  const { x, y } = scene.position(me);
  const origin = scene.map?.data.origin ?? { x: 0, y: 0 };
  const maxMana = scene.skillbook?.skills.length ? (scene.vigour?.maxMana ?? 0) : 0;
  const leads = game.client.circles.find(Roll_Circle.PARTY, me.name)?.rank === Member_Rank.LEADER;
  return (
    <section id="hero" class="panel" aria-label={me.name}>
      <div class="row line">
        <span class="grow">
          {leads && (
            <span id="leads" class="star" title={t("party.you_lead")}>
              ★{" "}
            </span>
          )}
          <b id="name">{me.name}</b>{" "}
          {game.role && (
            <span id="role" class="tag star">
              {game.role}
            </span>
          )}
        </span>
        <span id="level" class="dim">
          {t("level", { level })}
        </span>
      </div>
      <div class="row line">
        <Bar id="health" title={t("hero.health")} share={health / maxHealth}>{`${health}/${maxHealth}`}</Bar>
        {maxMana > 0 && (
          <Bar id="mana" title={t("hero.mana")} share={scene.mana() / maxMana}>{`${scene.mana()}/${maxMana}`}</Bar>
        )}
      </div>
      <Bar
        id="experience"
        title={t("hero.experience")}
        share={Number(scene.self?.experience) / Number(scene.self?.nextLevel || 1n)}
      />
      <div class="row line dim">
        <small id="place" class="grow">{`${map} (${Math.floor(x) + origin.x}, ${Math.floor(y) + origin.y})`}</small>
        {dungeon && (
          <span id="dungeon" class="tag">
            {t("hero.dungeon")}
          </span>
        )}
        {pvp && (
          <span id="pvp" class="tag bad">
            {t("hero.pvp")}
          </span>
        )}
        <small id="link">{t("hero.link", { shard, ping: Math.round(game.client.ping) })}</small>
      </div>
      <Buffs {...context} />
    </section>
  );
}
