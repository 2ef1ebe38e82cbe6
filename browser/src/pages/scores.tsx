// Win counts, and the games that made them.
import { useState } from "preact/hooks";
import { about, titleOf } from "../core/about";
import { get, useAnswer } from "../core/api";
import { Button, classes, useBusy } from "../core/controls";
import { attempt } from "../core/messages";
import { useTitle } from "../core/router";
import type { Shape } from "../core/types";
import { shortHash } from "../core/words";
import { screenFor } from "../screens";

type Ranked = Shape<"Ranked">;
type Result = Shape<"Result">;
type Someone = Pick<Ranked, "name" | "kind" | "player">;

const PAGE = 20;
/** Anybody can type any name, so a name that is not a login's says what it is. */
const KINDS = { account: "own node", console: "console", guest: "unranked", login: "", bot: "" };

export function ScoresPage({ id: game }: { id: string }) {
  useTitle("Scores");
  const filter = game ? `game=${encodeURIComponent(game)}` : "";
  const ranking = useAnswer<Shape<"Ranking">>(`/ranking?${filter}`);
  return (
    <>
      <div class="heading">
        <h1>Scores</h1>
        <nav class="tools" aria-label="Games">
          {["", ...about.games.map(({ name }) => name), "even-or-odd"].map((name) => (
            <a
              class="button"
              href={`/scores/${name}`}
              aria-current={name === game ? "page" : undefined}
            >
              {name ? titleOf(name) : "All table games"}
            </a>
          ))}
        </nav>
      </div>
      <div class="columns">
        <div class="stack">
          <section class="panel">
            <h2>Leaderboard</h2>
            {ranking && <Leaderboard rows={ranking.people} you={ranking.you} />}
          </section>
          {!!ranking?.bots.length && (
            <section class="panel bots">
              <h2>Bots</h2>
              <Leaderboard rows={ranking.bots} you={null} />
            </section>
          )}
        </div>
        <History title="History" filter={filter} />
      </div>
    </>
  );
}

export function Person({ name, kind, player }: Someone) {
  const shown = <bdi>{/^0x[0-9a-f]{40}$/.test(name) ? shortHash(name) : name}</bdi>;
  if (player) return <a href={`/player/${player}`}>{shown}</a>;
  return (
    <>
      {shown}
      {KINDS[kind] && <span class="note"> ({KINDS[kind]})</span>}
    </>
  );
}

export function Leaderboard({ rows, you }: { rows: Ranked[]; you: Ranked | null }) {
  if (!rows.length) return <p class="note">The first win is there for the taking.</p>;
  const isYou = (row: Ranked) => row.player === you?.player;
  return (
    <table class="leaderboard">
      <Headings names={["Place", "Player", "Wins", "Games"]} />
      <tbody>
        {(you && !rows.some(isYou) ? [...rows, you] : rows).map((row) => (
          <tr class={classes("", { you: isYou(row) })}>
            <td>
              <span class={classes("rank", { [`rank-${row.place}`]: row.wins })}>{row.place}</span>
            </td>
            <th scope="row">
              <Person {...row} />
            </th>
            <td>{row.wins}</td>
            <td>{row.games}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Headings({ names }: { names: string[] }) {
  return (
    <thead>
      <tr>
        {names.map((name) => (
          <th scope="col">{name}</th>
        ))}
      </tr>
    </thead>
  );
}

export function History({ title, filter }: { title: string; filter: string }) {
  const latest = useAnswer<Result[]>(`/history?${filter}`);
  const [earlier, setEarlier] = useState<Result[][]>([]);
  const [, once] = useBusy();
  const pages = [latest ?? [], ...earlier];
  const readMore = async () => {
    const offset = PAGE * pages.length;
    setEarlier([...earlier, await get<Result[]>(`/history?offset=${offset}&${filter}`)]);
  };
  return (
    <section class="panel">
      <h2>{title}</h2>
      {latest?.length === 0 && <p class="note">No game has finished yet.</p>}
      <ul class="list history">
        {pages.flat().map((result) => (
          <PastGame {...result} />
        ))}
      </ul>
      {pages.at(-1)?.length === PAGE && (
        <Button onClick={() => attempt(() => once(readMore))}>Earlier games</Button>
      )}
    </section>
  );
}

function PastGame({ game, ending, finished_at, record, players }: Result) {
  const when = new Date(1000 * finished_at).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const points = ({ score, won }: Result["players"][number]) => {
    if (game === "even-or-odd") return won ? "" : "lost";
    return score === null ? "" : (screenFor(game).points ?? String)(score);
  };
  return (
    <li>
      <div>
        <small>
          {titleOf(game)} · {when}
          {ending !== "finished" && !players.some(({ exit }) => exit) && ` · ${ending}`}
        </small>
        {players.map((player) => (
          <span class="entrant">
            <Person {...player} /> <b>{points(player)}</b>
            {player.exit && <span class="note">{player.exit}</span>}
            {player.won && <span class="badge">won</span>}
          </span>
        ))}
      </div>
      {record && (
        <>
          <a class="button" href={`/replay/${record}`}>
            Replay
          </a>
          <a class="button" href={`/check/${record}`}>
            Check
          </a>
        </>
      )}
    </li>
  );
}
