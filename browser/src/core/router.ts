import { batch, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { clearMessages } from "./messages";

/** Counts the pages visited, so that following a link to the same page draws it afresh. */
export const visits = signal(0);
/** Why this page cannot be shown. */
export const failure = signal("");

export function startRouting(): void {
  addEventListener("popstate", arrive);
  addEventListener("click", followLink);
}

export function go(path: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", path);
  arrive();
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = title ? `${title} · Parlour` : "Parlour";
  }, [title]);
}

function arrive(): void {
  batch(() => {
    visits.value += 1;
    failure.value = "";
    clearMessages();
  });
  scrollTo(0, 0);
}

function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest("a");
  const isPlain = !(event.button || event.ctrlKey || event.metaKey || event.shiftKey);
  if (link?.origin === location.origin && isPlain && !link.target && !link.download) {
    event.preventDefault();
    if (link.hash) document.getElementById(link.hash.slice(1))?.focus();
    else go(link.pathname + link.search);
  }
}
