import type { Game, Shape } from "./types";

/** Filled in before the first page is drawn. */
export const about = { games: [], ships: [] } as unknown as Shape<"About">;

/** Pictures lie beside the script. */
export function picture(name: string): string {
  return new URL(`${name}.svg`, import.meta.url).href;
}

export function findGame(name: string | null): Game | undefined {
  return about.games.find((game) => game.name === name);
}

export function titleOf(name: string | null): string {
  return name === "even-or-odd" ? "Even or Odd" : (findGame(name)?.title ?? name ?? "Table");
}
