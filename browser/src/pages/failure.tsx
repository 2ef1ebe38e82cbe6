import { useTitle } from "../core/router";

export function FailurePage({ sentence }: { sentence: string }) {
  useTitle("No dice");
  return (
    <section class="panel narrow stack centred">
      <h1>No dice</h1>
      <p>{sentence}</p>
      <a class="button primary" href="/" target="_self">
        Back to the games
      </a>
    </section>
  );
}
