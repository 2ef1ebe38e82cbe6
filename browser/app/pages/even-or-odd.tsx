import { useState } from "preact/hooks";
import { post } from "../../src/core/api";
import { Input } from "../../src/core/controls";
import { attempt } from "../../src/core/messages";
import { keep, recall } from "../../src/core/saved";
import type { Shape } from "../../src/core/types";
import { type Bet, EvenOrOdd } from "../../src/pages/even-or-odd";
import { walletAsks } from "../engine";
import { LOCAL_NODE, useAccess } from "./access";

const KEPT = "parlour even-or-odd";

/** A link may name the contract. */
export function EvenOrOddPage({ id }: { id: string }) {
  const [contract, setContract] = useState(id || (recall<string>("localStorage", KEPT) ?? ""));
  const [isOurs, setOurs] = useState(true);
  const { fields, access } = useAccess("even-or-odd", LOCAL_NODE);
  const send = async (bet: Bet) => {
    const asked = { ...bet, contract, access: await access() };
    const round = await post<Shape<"Round"> & { is_ours: boolean }>("/even-or-odd", asked);
    keep("localStorage", KEPT, contract);
    setOurs(round.is_ours);
    return round;
  };
  const waiting = () => <p class="note">{walletAsks.value || "Waiting for the chain…"}</p>;
  return (
    <EvenOrOdd send={send} run={attempt} waiting={waiting}>
      <Input label="Contract" value={contract} set={setContract} with={{ placeholder: "0x…" }} />
      {fields}
      {!isOurs && (
        <p class="banner">
          This contract is not Parlour’s own build (nor is one from Remix), so its result is only
          what it says.
        </p>
      )}
    </EvenOrOdd>
  );
}
