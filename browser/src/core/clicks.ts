// A double click, or a held key, is one press. By the second, the button under the pointer may be
// the same move again, another move, or the next person's.

const DOUBLE_CLICK_MS = 500;

export function ignoreRepeats(): void {
  let pressedAt = -Infinity;
  const ignore = (event: Event) => {
    // Some controls are meant to be pressed quickly, such as chips and switches.
    if ((event.target as Element).closest("[data-repeats], [aria-pressed], input, summary")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onClick = (event: MouseEvent) => {
    if (event.detail > 1 && event.timeStamp - pressedAt < DOUBLE_CLICK_MS) ignore(event);
    else pressedAt = event.timeStamp;
  };
  addEventListener("click", onClick, true);
  addEventListener("keydown", (key) => key.repeat && key.key === "Enter" && ignore(key), true);
}
