import { useEffect, useState } from "preact/hooks";
import { sentenceOf } from "./messages";
import { failure } from "./router";
import { forgetKey, login } from "./saved";
import type { Problem } from "./types";

export type Socket = Pick<WebSocket, "send" | "close" | "onopen" | "onmessage" | "onclose">;

export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

async function overHttp<T>(
  method: string,
  path: string,
  body?: object,
  key = login.peek()?.key,
): Promise<T> {
  const headers = new Headers(body && { "Content-Type": "application/json" });
  if (key) headers.set("Authorization", `Bearer ${key}`);
  const unreachable = new Refusal("unavailable", "The site cannot be reached; try again soon.");
  const response = await fetch(`/api${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
  }).catch(() => Promise.reject(unreachable));
  // A proxy's own error page is not JSON.
  const answer: unknown = await response.json().catch(() => null);
  if (response.ok) return answer as T;
  const problem = answer as Problem | null;
  if (problem?.code === "login_needed") forgetKey(key);
  throw problem?.code ? new Refusal(problem.code, problem.message) : unreachable;
}

/** The app that holds its own keys puts its worker in the site's place. */
export const transport = {
  request: overHttp,
  socket: (table: string): Socket =>
    new WebSocket(`${location.origin.replace("http", "ws")}/api/tables/${table}/socket`),
};

export const request: typeof overHttp = (...asked) => transport.request(...asked);
export const get = <T>(path: string) => request<T>("GET", path);
export const post = <T>(path: string, body?: object) => request<T>("POST", path, body);

/** What a page is about. It is read again after logging in or out, and every so often if asked. */
export function useAnswer<T>(path: string, everyMs?: number): T | undefined {
  const [answer, setAnswer] = useState<T>();
  useEffect(() => {
    let isWanted = true;
    const read = () => get<T>(path).then((found) => isWanted && setAnswer(found));
    read().catch((error: unknown) => isWanted && (failure.value = sentenceOf(error)));
    const refresh = () => document.hidden || void read().catch(() => {});
    const timer = everyMs && setInterval(refresh, everyMs);
    return () => {
      isWanted = false;
      clearInterval(timer);
    };
  }, [path, login.value?.key]);
  return answer;
}
