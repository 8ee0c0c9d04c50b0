"""Runs real hubs for tests."""

from functools import partial
from uuid import uuid4

import httpx
import sqlalchemy as sql

from robotmem.hub import tokens
from robotmem.hub.database import metadata, open_database
from robotmem.protocol.changes import Changes
from robotmem.protocol.hub import Offer
from robotmem.protocol.standing import Standing
from robotmem.scratch import free_port
from robotmem.sync.hub_client import HubClient, person_path
from tests.harness import COMMAND, ZONE, Server, at, is_healthy, run


def turn(id, text, role="user", **fields):
    return {"id": id, "role": role, "text": text, "channel": "text", "at": at().isoformat(), **fields}


class Hub(Server):
    """`robotmem hub serve`, once or several times over one database."""

    def __init__(self, *flags, database=None, processes=1, env=None):
        super().__init__(env)
        self.data = self.home / "data"
        self.store = ["--database", database] if database else ["--data-dir", str(self.data)]
        self.database, self.flags = database, flags
        self.ports = [free_port() for _ in range(processes)]
        self.urls = [f"http://127.0.0.1:{port}" for port in self.ports]
        self.url = self.urls[0]
        self.http = httpx.Client(trust_env=False, timeout=120)
        self.processes, self.engine = [], None

    def start(self):
        serve = [*COMMAND, "hub", "serve", *self.store, *self.flags]
        self.processes = [self.spawn([*serve, "--port", port]) for port in self.ports]
        for process, url in zip(self.processes, self.urls, strict=True):
            self.await_ready(process, partial(is_healthy, self.http, url))
        self.engine = open_database(self.data, self.database)
        return self

    def kill(self):
        for process in self.processes:
            process.kill()
            process.wait()
        if self.engine:
            self.engine.dispose()

    def command(self, *arguments, env=None):
        return run("hub", *arguments, *self.store, env=env)

    def token(self, *people):
        return tokens.issue(self.engine, list(people))

    def account(self, id=None, consent=True):
        account = Account(self, id or f"person-{uuid4().hex[:8]}")
        if consent:
            account.consent(True, name="Noor", timezone=ZONE).raise_for_status()
        return account

    def backup(self):
        with self.engine.connect() as db:
            return {table: db.execute(table.select()).mappings().all() for table in metadata.sorted_tables}

    def restore(self, backup):
        """Under the running processes, as when a database server is restored."""
        with self.engine.begin() as db:
            for table, rows in backup.items():
                db.execute(table.delete())
                if rows:
                    db.execute(sql.insert(table), list(map(dict, rows)))

    def places_holding(self, word):
        """The files, the log included, and the tables that hold the word."""
        tables = [table.name for table, rows in self.backup().items() if word.lower() in repr(rows).lower()]
        return self.files_holding(word) + tables

    def close(self):
        self.kill()
        self.http.close()


class Account:
    """One person, as the text and phone backend sees them."""

    def __init__(self, hub, id):
        self.hub, self.id, self.token = hub, id, hub.token(id)

    def request(self, method, path, body=None, process=0, **parts):
        url = self.hub.urls[process] + person_path(self.id) + path
        return self.hub.http.request(method, url, json=body, headers={"Authorization": f"Bearer {self.token}"}, **parts)

    def consent(self, enabled, **fields):
        return self.request("PUT", "/consent", {"enabled": enabled, **fields})

    def post(self, *turns, process=0):
        return self.request("POST", "/turns", {"turns": turns}, process)

    def forget(self, *ids, **fields):
        return self.request("POST", "/forget", {"ids": ids, **fields})

    def delete(self):
        return self.request("DELETE", "?confirm=true")

    def client(self, process=-1):
        return HubClient(self.hub.urls[process], self.token)

    def held(self):
        """Every source that a new robot would be sent, by id."""
        return {source.id: source for page in Reader(self).pages() for source in page.sources}


class Reader:
    """The least that speaks the protocol. With several hub processes, it talks to the last."""

    def __init__(self, account):
        self.person, self.client = account.id, account.client()
        self.standing, self.cursor = Standing(), None
        self.exchange()

    def exchange(self, **changes):
        answer = self.client.exchange(
            self.person, Offer(standing=self.standing, cursor=self.cursor, changes=Changes(**changes))
        )
        self.standing, self.cursor = answer.standing, answer.cursor
        return answer

    def pages(self):
        while True:
            answer = self.exchange()
            yield answer.changes
            if not answer.remaining:
                return
