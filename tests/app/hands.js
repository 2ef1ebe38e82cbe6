// A player's hands on the plain screen. They work while a test is busy playing the host.
// `plan.moves` are typed in turn. After those, an eager player presses the last move's button.
window.plan = { sits: true, moves: [], isEager: false };
setInterval(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  if (plan.sits) all("button").find((each) => each.textContent === "Sit down")?.click();
  const [field] = all("main:has(.status.yours) .plain input");
  if (!field) return;
  if (field.value) return field.form.requestSubmit();
  // The page may ask for a fleet a moment longer, while other seats' steps arrive.
  if (field.placeholder === "place" && !plan.moves[0]?.startsWith("place")) return;
  if (plan.moves.length) {
    field.value = plan.moves.shift();
    field.dispatchEvent(new Event("input"));
  } else if (plan.isEager) all(".plain .actions button").at(-1)?.click();
}, 20);
