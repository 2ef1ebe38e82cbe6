// The browser's Ethereum wallets, found as EIP-6963 says.
import { signal } from "@preact/signals";

export interface Provider {
  request(call: { method: string; params?: string[] }): Promise<unknown>;
}

interface Wallet {
  info: { uuid: string; name: string };
  provider: Provider;
}

const announced = signal<Wallet[]>([]);

export function findWallets(): void {
  addEventListener("eip6963:announceProvider", (event) => {
    const wallet = (event as CustomEvent<Wallet>).detail;
    const isNew = announced.peek().every(({ info }) => info.uuid !== wallet.info.uuid);
    if (isNew) announced.value = [...announced.peek(), wallet];
  });
  dispatchEvent(new Event("eip6963:requestProvider"));
}

/** An older wallet does not announce itself, and is only `window.ethereum`. */
export function wallets(): Wallet[] {
  const { ethereum: provider } = window as { ethereum?: Provider };
  if (announced.value.length || !provider) return announced.value;
  return [{ info: { uuid: "", name: "Ethereum" }, provider }];
}

export async function accountOf(wallet: Provider): Promise<{ address: string; chain_id: number }> {
  const [address] = (await wallet.request({ method: "eth_requestAccounts" })) as string[];
  if (!address) throw new Error("The wallet has no account to sign in with.");
  return { address, chain_id: Number(await wallet.request({ method: "eth_chainId" })) };
}

export function sign(wallet: Provider, message: string, address: string): Promise<unknown> {
  const bytes = [...new TextEncoder().encode(message)];
  const hex = `0x${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  return wallet.request({ method: "personal_sign", params: [hex, address] });
}
