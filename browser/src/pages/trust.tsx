import { about } from "../core/about";
import { useTitle } from "../core/router";

export function TrustPage() {
  useTitle("Fair play");
  return (
    <article class="panel prose">
      <h1>Fair play, and whom you trust</h1>
      <h2>As a guest, you trust the host</h2>
      <p>
        When you play on somebody else’s site, their computer signs your moves and holds your
        secrets. Other players cannot see your fleet or move for you, but a dishonest host could do
        both, and could know the dice and cards ahead. Signing in with a wallet proves who you are;
        it does not change this.
      </p>
      <h2>Holding your own keys removes that</h2>
      <p>
        Parlour’s app is a page that makes your keys and secrets in your browser, checks and signs
        every step there, and defends your seat. You still trust two parties: whoever serves the
        app, whose code could read your keys, and the RPC node or wallet through which it reads the
        chain. So use a copy that this host does not control.{" "}
        {about.app_url && !about.is_embedded ? (
          <>
            “Hold my own keys”, on an invite, opens{" "}
            <a href={about.app_url} target="_top">
              the copy at {new URL(about.app_url).host}
            </a>
            , which the host chose. Any other copy takes the same invite.
          </>
        ) : (
          "This site links to none."
        )}
      </p>
      <h2>So does running your own node</h2>
      <p>
        Your own node keeps your secrets, adds its own randomness to every draw and checks every
        step. If anybody stalls or cheats, it takes the game to the referee contract. You still
        trust its RPC node. You and the host must be on a network that you both reach, such as a
        testnet.
      </p>
      <ol>
        <li>
          Run <code>parlour serve --network NETWORK</code> on your own computer.
        </li>
        <li>Paste your friend’s invite link under “Join another host’s table” in your lobby.</li>
      </ol>
      <p>
        In a console, <code>parlour join INVITE</code> does the same.
      </p>
      <h2>This site</h2>
      <p>
        {about.is_embedded
          ? "It runs a test chain of its own, which no other node can reach and which starts empty each time. Everyone who joins here is a guest."
          : `It is on chain ${about.chain_id}, so a node of your own on that chain can join its tables.`}{" "}
        {about.budget !== null && `The host pays for gas, up to ${about.budget} ETH in 24 hours. `}
        Chips are play money, and nothing here ever asks you for ether. With your own keys, a
        dispute costs you gas.
      </p>
      <p>
        Every finished game in the <a href="/scores">history</a> has a page that shows how each draw
        came about. Programs can do all that this page does, through the{" "}
        <a href="/openapi.json" target="_blank">
          API
        </a>
        .
      </p>
    </article>
  );
}
