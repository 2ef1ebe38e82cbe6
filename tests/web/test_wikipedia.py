import asyncio
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from parlour.web.wikipedia import Wikipedia


@pytest.mark.parametrize("contact", [None, "host@games.example"])
def test_contact_is_sent_and_a_refusal_is_logged(contact, caplog, monkeypatch):
    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            agents.append(self.headers["User-Agent"])
            self.send_error(403)

    agents = []
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        wikipedia = Wikipedia(f"http://127.0.0.1:{server.server_port}", contact)
        assert asyncio.run(wikipedia.about("submarine")).source is None
    assert ("(host@games.example)" in agents[0]) == bool(contact)
    assert "refused the article Submarine (HTTP 403)" in caplog.text
    assert ("--contact" in caplog.text) != bool(contact)


def test_contact_cannot_add_a_header(parlour):
    assert "The contact is" in parlour("serve --no-open --contact 'me\r\nCookie: x'").complaint
