"""A stand-in for a hosted node: machines that lag, err and drop replies, each in its own words."""

import random
import time
from collections import Counter

from tests.support.proxy import HANG_UP, Proxy

_RATE_LIMIT = {"code": -32005, "message": "request rate exceeded", "data": {"backoff_seconds": 1}}
FAULTS = [
    429,
    502,
    200,
    HANG_UP,
    {"result": None},
    {"error": _RATE_LIMIT},
    (429, {"error": _RATE_LIMIT}),
    (400, {"error": {"code": -32603, "message": "Internal error"}}),
    {"error": "upstream unavailable"},
]
# What anvil says, and what geth, Nethermind, Besu and reth say instead.
_WORDINGS = {
    "already imported": ["already known", "AlreadyKnown", "Known transaction"],
    "nonce too low": ["nonce too low", "OldNonce", "Nonce too low"],
    "underpriced": ["replacement transaction underpriced", "ReplacementNotAllowed"],
    "insufficient funds": ["InsufficientFunds", "Upfront cost exceeds account balance"],
}
_NO_BLOCK = ["header not found", "Unknown block", "block not found"]
_BLOCK_PARAMETER = {
    "eth_call": 1,
    "eth_estimateGas": 1,
    "eth_getBalance": 1,
    "eth_getCode": 1,
    "eth_getTransactionCount": 1,
    "eth_getBlockByNumber": 0,
}


class Flaky(Proxy):
    """`with Flaky(anvil.uri, seed) as node: node.uri`.

    Of all requests, a share of `faults` fails and one of `lag` reaches a machine that is a block
    behind. Receipts are withheld for `indexing` seconds. `seen` counts what it has done.
    """

    def __init__(self, upstream, seed, faults=0.12, lag=0.25, indexing=0.4):
        super().__init__(upstream, self._misbehave)
        self._random, self._faults, self._lag = random.Random(seed), faults, lag
        self._indexing, self._indexed_at = indexing, {}
        self.seen = Counter()

    def _misbehave(self, method, params):
        roll, choose = self._random.random(), self._random.choice
        if roll < self._faults:
            self.seen["fault"] += 1
            if method == "eth_sendRawTransaction" and choose([True, False]):
                self.forward(method, *params)  # it arrived, and only the reply is lost
            return choose(FAULTS)
        is_behind = roll < self._faults + self._lag
        self.seen["lag"] += is_behind
        reply = self._behind(method, list(params)) if is_behind else self.forward(method, *params)
        if method == "eth_getTransactionReceipt" and reply.get("result"):
            ready = self._indexed_at.setdefault(params[0], time.monotonic() + self._indexing)
            if time.monotonic() < ready:
                return choose([{"result": None}, "transaction indexing is in progress"])
        if error := reply.get("error"):
            return choose([200, 400]), {"error": self._reworded(error)}
        return reply

    def _behind(self, method, params):
        head = max(0, int(self.forward("eth_blockNumber")["result"], 16) - 1)
        lacks = {"error": {"code": -32000, "message": self._random.choice(_NO_BLOCK)}}
        if method == "eth_blockNumber":
            return {"result": hex(head)}
        if (index := _BLOCK_PARAMETER.get(method)) is not None:
            tag = params[index] if index < len(params) else "latest"
            if tag in ("latest", "pending"):
                params[index : index + 1] = [hex(head)]
            elif tag.startswith("0x") and int(tag, 16) > head:
                return {"result": None} if index == 0 else lacks
        elif method == "eth_getLogs" and "blockHash" in params[0]:
            block = self.forward("eth_getBlockByHash", params[0]["blockHash"], False)["result"]
            if not block or int(block["number"], 16) > head:
                return lacks
        elif method == "eth_getLogs":
            if int(params[0]["fromBlock"], 16) > head:
                return self._random.choice([{"result": []}, lacks])
            params[0] = params[0] | {"toBlock": hex(min(head, int(params[0]["toBlock"], 16)))}
        reply = self.forward(method, *params)
        if method in ("eth_getTransactionReceipt", "eth_getTransactionByHash"):
            block = (reply.get("result") or {}).get("blockNumber")
            return reply if block and int(block, 16) <= head else {"result": None}
        return reply

    def _reworded(self, error):
        if error["code"] == 3:
            old = {"code": -32015, "message": "VM execution error."}
            nethermind = old | {"data": f"Reverted {error.get('data', '0x')}"}
            return self._random.choice([error, error | {"code": -32000}, nethermind])
        for anvils, others in _WORDINGS.items():
            if anvils in error["message"].lower():
                return {"code": -32000, "message": self._random.choice(others)}
        return error
