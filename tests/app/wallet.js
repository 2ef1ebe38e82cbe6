// An EIP-1193 wallet, announced as EIP-6963 says. Anvil holds its key, and signs what it asks.
(node, account) => {
  const wallet = (window.wallet = { asked: [], declines: [], holds: [], chainId: null });
  const ask = async (method, params) => {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const headers = { "Content-Type": "application/json" };
    const { result, error } = await (await fetch(node, { method: "POST", headers, body })).json();
    if (error) throw Object.assign(new Error(), error);
    return result;
  };
  async function request({ method, params = [] }) {
    wallet.asked.push({ method, params });
    while (wallet.holds.includes(method)) await new Promise((later) => setTimeout(later, 50));
    if (wallet.declines.includes(method)) {
      throw Object.assign(new Error("User rejected the request"), { code: 4001 });
    }
    if (method === "eth_requestAccounts") return [account];
    if (method === "eth_chainId" && wallet.chainId) return wallet.chainId;
    if (method === "wallet_switchEthereumChain") return (wallet.chainId = null);
    if (method.startsWith("anvil_") || ["eth_sign", "eth_signTransaction"].includes(method)) {
      throw Object.assign(new Error("Unsupported method"), { code: 4200 });
    }
    return ask(method, params);
  }
  const detail = { info: { uuid: crypto.randomUUID(), name: "Stand-in" }, provider: { request } };
  addEventListener("eip6963:requestProvider", () =>
    dispatchEvent(new CustomEvent("eip6963:announceProvider", { detail })),
  );
}
