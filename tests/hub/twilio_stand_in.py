"""Twilio's list of messages, on loopback, since the real one is a paid service."""

import json
import threading
from base64 import b64encode
from datetime import UTC
from email.utils import format_datetime, parsedate_to_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import uuid4

ACCOUNT_SID, AUTH_TOKEN = "AC" + "0" * 32, "stand-in-secret"
PUBLIC_URL = "https://hub.example/robots"
PATH = f"/2010-04-01/Accounts/{ACCOUNT_SID}/Messages.json"
OUR_NUMBER = "+12025550100"
PAGE_SIZE = 3


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.messages, self.requests = [], 0
        self.throttled = set()
        """The numbers of the requests that get a 429."""
        self.next_page_prefix = ""
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add(self, number, body, sent, inbound=True, status=None):
        sid = f"SM{uuid4().hex}"
        self.messages.insert(
            0,
            {
                "sid": sid,
                "body": body,
                "from": number if inbound else OUR_NUMBER,
                "to": OUR_NUMBER if inbound else number,
                "direction": "inbound" if inbound else "outbound-api",
                "status": status or ("received" if inbound else "delivered"),
                "date_sent": sent and format_datetime(sent.astimezone(UTC)),
                "num_media": "0",
            },
        )
        return sid

    def page(self, query):
        found = [
            message
            for message in self.messages
            if all(message[side.lower()] == query[side] for side in ("From", "To") if side in query)
            and ("DateSent>" not in query or str(parsedate_to_datetime(message["date_sent"])) >= query["DateSent>"])
        ]
        start = int(query.get("PageToken", 0))
        following = f"{self.next_page_prefix}{PATH}?{urlencode(query | {'PageToken': start + PAGE_SIZE})}"
        more = start + PAGE_SIZE < len(found)
        return {"messages": found[start : start + PAGE_SIZE], "next_page_uri": following if more else None}

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        url = urlsplit(self.path)
        credentials = "Basic " + b64encode(f"{ACCOUNT_SID}:{AUTH_TOKEN}".encode()).decode()
        if url.path != PATH or self.headers["Authorization"] != credentials:
            self.reply(401, {"code": 20003})
        elif self.server.requests in self.server.throttled:
            self.reply(429, {"code": 20429})
        else:
            self.reply(200, self.server.page(dict(parse_qsl(url.query))))

    def reply(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
