import type { LeaderboardPage, Standing } from "@tickhold/client";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Context } from "../game.js";
import { duration, facts, t } from "../text.js";
import { Pager, useEvents } from "../ui/pages.js";
import type { Panel } from "../ui/panel.js";
import { Chooser } from "../ui/widgets.js";

const PAGE_SIZE = 10;
const NEIGHBOURS = 1;
/** How many milliseconds pass before an open board is read again. */
const REFRESH_PAUSE = 5000;

function Standings({ standings, own }: { standings: Standing[]; own?: Standing }): VNode {
  return (
    <table class="standings">
      <tbody>
        {standings.map(({ rank, name, score }) => (
          <tr key={rank} aria-current={rank === own?.rank}>
            <td>{rank.toLocaleString()}</td>
            <th scope="row">
              <bdi>{name}</bdi>
            </th>
            <td>{score.toLocaleString()}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Board({ kind, game, scene }: Context & { kind: string }): VNode {
  const [page, turn] = useState(0);
  const [answer, setAnswer] = useState<LeaderboardPage>();
  /** An answer to an earlier command may come after a later one's. */
  const latest = useRef(0);
  useEvents(game, (what) => {
    if (what.case !== "leaderboardPage" || what.value.kind !== kind || what.value.seq < latest.current) return;
    latest.current = what.value.seq;
    setAnswer(what.value);
    if (what.value.size <= page * PAGE_SIZE) turn(0);
  });
  useEffect(() => {
    latest.current = 0;
    const value = { kind, from: page * PAGE_SIZE + 1, count: PAGE_SIZE, around: NEIGHBOURS };
    const read = (): unknown => game.lost || game.client.command({ case: "readLeaderboard", value });
    const timer = setInterval(read, REFRESH_PAUSE);
    read();
    return () => clearInterval(timer);
  }, [page, scene]);
  if (!answer) return <p class="dim">{t("page.loading")}</p>;
  const { season, size, ends, standings, own, around } = answer;
  return (
    <>
      <small class="dim">
        {facts(
          (season > 1n || ends > 0n) && t("ranks.season", { season }),
          t("ranks.size", { size: size.toLocaleString() }),
          ends > 0n && t("ranks.ends", { time: duration(Math.max(0, Number(ends) - scene.now())) }),
        )}
      </small>
      <Pager page={page} more={size > (page + 1) * PAGE_SIZE} turn={turn} />
      <Standings standings={standings} own={own} />
      {!own && <p class="dim">{t("ranks.unranked")}</p>}
      {own && !standings.some(({ rank }) => rank === own.rank) && (
        <>
          <h2>{t("ranks.around")}</h2>
          <Standings standings={around} own={own} />
        </>
      )}
    </>
  );
}

function Body(context: Context): VNode {
  const { leaderboards } = context.scene;
  const [chosen, choose] = useState<string>();
  const at = Math.max(
    0,
    leaderboards.findIndex(({ kind }) => kind === chosen),
  );
  const board = leaderboards[at];
  return (
    <>
      {leaderboards.length > 1 ? (
        <Chooser
          label={t("ranks.choose")}
          value={at}
          options={leaderboards.map(({ name }, i) => [i, name])}
          choose={(i) => choose(leaderboards[i]?.kind)}
        />
      ) : (
        <b class="star">{board?.name}</b>
      )}
      {board && <Board key={board.kind} {...context} kind={board.kind} />}
    </>
  );
}

/** The leaderboards that the world shows. */
export const leaderboards: Panel = {
  id: "leaderboards",
  place: "window",
  title: () => t("ranks.title"),
  menu: { label: () => t("menu.ranks"), key: "L" },
  present: ({ scene }) => scene.leaderboards.length > 0,
  Body,
};
