// What several games' screens share.
import { Button, type Parent } from "../core/controls";
import { capitalised } from "../core/words";
import type { Scene } from "./screen";

/** A one-word move. The server says whether it is open, and if not, why. */
export function MoveButton(props: Parent & { scene: Scene; verb: string; look?: string }) {
  const { scene, verb } = props;
  return (
    <Button
      look={props.look}
      off={!scene.turn?.view.legal.includes(verb)}
      why={scene.turn?.refusals[verb]}
      hinted={scene.hint?.move === verb}
      onClick={() => scene.move(verb)}
    >
      {props.children ?? capitalised(verb)}
    </Button>
  );
}

/** Hides a secret choice until the right person has the screen. */
export function Curtain({ name, lift }: { name?: string; lift: () => void }) {
  return (
    <div class="curtain">
      <h2>Pass the screen to {name}</h2>
      <Button look="primary" onClick={lift}>
        I am {name}
      </Button>
    </div>
  );
}
