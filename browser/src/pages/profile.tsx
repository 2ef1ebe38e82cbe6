// One login's record: the visitor's own, unless the path names another.
import { titleOf } from "../core/about";
import { useAnswer } from "../core/api";
import { Avatar } from "../core/controls";
import { useTitle } from "../core/router";
import type { Shape } from "../core/types";
import { counted, money } from "../core/words";
import { Headings, History, Person } from "./scores";

export function ProfilePage({ id }: { id: string }) {
  const profile = useAnswer<Shape<"Profile">>(id ? `/players/${id}` : "/me/profile");
  useTitle(profile?.name ?? "");
  if (!profile) return null;
  const { name, overall, chips, chips_at, rivals } = profile;
  const games = Object.entries(profile.by_game);
  return (
    <>
      <section class="panel profile">
        <Avatar name={name} seat={0} />
        <div>
          <h1>
            <bdi>{name}</bdi>
          </h1>
          {profile.address && <code>{profile.address}</code>}
        </div>
        <p>
          <b>{overall ? `#${overall.place.toLocaleString("en")}` : "–"}</b> on the leaderboard
        </p>
        <p>
          <b>{counted(overall?.wins ?? 0, "win")}</b> in {counted(overall?.games ?? 0, "game")}
        </p>
        <p>
          <b>{money(chips)}</b>{" "}
          {chips_at ? <a href={`/table/${chips_at}`}>taken to a table</a> : "in chips"}
        </p>
      </section>
      <div class="columns">
        <div class="stack">
          <section class="panel">
            <h2>By game</h2>
            <table class="leaderboard" hidden={!games.length}>
              <Headings names={["Game", "Place", "Wins", "Games"]} />
              <tbody>
                {games.map(([game, row]) => (
                  <tr>
                    <th scope="row">
                      <a href={`/scores/${game}`}>{titleOf(game)}</a>
                    </th>
                    <td>{row.place}</td>
                    <td>{row.wins}</td>
                    <td>{row.games}</td>
                  </tr>
                ))}
              </tbody>
            </table>
            {!games.length && <p class="note">Nothing played yet.</p>}
          </section>
          <section class="panel rivals">
            <h2>Head to head</h2>
            <table class="leaderboard" hidden={!rivals.length}>
              <Headings names={["Against", "Won", "Lost", "Games"]} />
              <tbody>
                {rivals.map((rival) => (
                  <tr>
                    <th scope="row">
                      <Person {...rival} />
                    </th>
                    <td>{rival.wins}</td>
                    <td>{rival.losses}</td>
                    <td>{rival.games}</td>
                  </tr>
                ))}
              </tbody>
            </table>
            {!rivals.length && <p class="note">Nobody met yet.</p>}
          </section>
        </div>
        <History title="Games" filter={`player=${profile.player}`} />
      </div>
    </>
  );
}
