"""An RPC node that misbehaves on request: a proxy in front of a real one."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

HANG_UP = object()


class Proxy:
    """`meddle(method, params)` says what becomes of a request.

    None passes it on. A number is an HTTP status, text an error's message, a dict the reply's
    `result` or `error`, and a pair a status with such a dict. `HANG_UP` closes the connection.
    """

    def __init__(self, upstream, meddle):
        proxy, self.upstream, self._meddle, self.headers = self, upstream, meddle, {}
        self._sessions = threading.local()

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def handle(self):
                with suppress(ConnectionError, requests.ConnectionError):
                    super().handle()

            def do_POST(self):
                proxy.headers = self.headers
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                status, reply = proxy._answer(request)
                self.send_response(status)
                self.send_header("Content-Length", str(len(reply)))
                self.end_headers()
                self.wfile.write(reply)

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

        self._server = Server(("127.0.0.1", 0), Handler)
        self.uri, self._is_open = f"http://127.0.0.1:{self._server.server_port}", True

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._is_open = False
        self._server.shutdown()
        self._server.server_close()

    def forward(self, method, *params):
        """The real node's reply."""
        if not hasattr(self._sessions, "mine"):
            self._sessions.mine = requests.Session()
            self._sessions.mine.trust_env = False
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self._sessions.mine.post(self.upstream, json=request, timeout=20).json()

    def _answer(self, request):
        method, params = request["method"], request.get("params") or []
        verdict = self._meddle(method, params) if self._is_open else HANG_UP
        match verdict:
            case None:
                status, reply = 200, self.forward(method, *params)
            case int(status):
                return status, b"<html>Oops</html>"
            case str(message):
                status, reply = 200, {"error": {"code": -32005, "message": message}}
            case dict(reply):
                status = 200
            case (int(status), dict(reply)):
                pass
            case _:
                raise ConnectionError
        return status, json.dumps(reply | {"jsonrpc": "2.0", "id": request["id"]}).encode()


def capping_logs(most_blocks):
    def meddle(method, params):
        if method == "eth_getLogs" and "fromBlock" in params[0]:
            first, last = (int(params[0][end], 16) for end in ("fromBlock", "toBlock"))
            if last - first >= most_blocks:
                return f"range is over {most_blocks} blocks"
        return None

    return meddle
