"""Keys, other sites, logs and the command."""

import ssl
import subprocess
import sys

import httpx
import pytest
from fastapi.routing import iter_route_contexts

from robotmem.protocol import OPERATIONS
from robotmem.scratch import free_port
from robotmem.web import page
from robotmem.web.app import create_app
from tests.harness import run, texts
from tests.web.server import KEY, Web, memories_of

# They say nothing about anyone.
PUBLIC = {"/", "/healthz", "/openapi.json", "/static"}
SECRET = "Noor hides a marble under the stairs"


def every_request(person, memory):
    """Each route of the server, and each operation of the daemon, with all that it needs to do harm."""
    bodies = {
        "approve": {"ids": [memory]},
        "approve_first": {"enabled": True},
        "consent": {"enabled": False},
        "edit": {"memory": memory, "text": "changed"},
        "forget": {"ids": [memory]},
        "purge": {"scope": "everything", "confirm": True},
        "search": {"query": "marble"},
        "sources": {"memory": memory},
    }
    for route in iter_route_contexts(create_app(None, None, "robot", []).routes):
        if route.path in PUBLIC:
            continue
        for op in OPERATIONS if "{op}" in route.path else [None]:
            url = route.path_format.format(agent_id="robot", player_id=person, op=op)
            for method in route.methods:
                body = bodies.get(op, {}) | {"person": person}
                yield {"method": method, "url": url, "params": {"q": "marble", "confirm": "true"}, "json": body}


@pytest.fixture
def secret(noor):
    return noor.remember(text=SECRET).memory.id


def assert_untouched(noor):
    assert SECRET in texts(noor.memories()) and noor.status().consent


@pytest.mark.parametrize("kind", ["none", "empty", "wrong", "cut short", "forged", "revoked", "not ascii"])
def test_every_route_refuses_a_bad_key(web, noor, secret, kind):
    own, other = web.keys.issue(noor.id), web.keys.issue("someone else")
    if kind == "revoked":
        web.keys.revoke(noor.id)
    key = {
        "none": None,
        "empty": "",
        "wrong": "another-key-altogether",
        "cut short": KEY[:-1],
        "forged": f"{own.split('.')[0]}.{other.split('.')[1]}",
        "revoked": own,
        "not ascii": "rmp_clé.é".encode(),
    }[kind]
    requests = list(every_request(noor.id, secret))
    with httpx.Client(base_url=web.url, headers={} if key is None else {"X-API-Key": key}, trust_env=False) as http:
        assert {http.request(**request).status_code for request in requests} == {401}
    assert len(requests) > len(OPERATIONS) + 7
    assert_untouched(noor)


def test_every_route_refuses_another_persons_key(web, daemon, noor, secret):
    sam = daemon.person("Sam")
    headers = {"X-API-Key": web.keys.issue(sam.id)}
    for request in every_request(noor.id, secret):
        reply = web.http.request(**request, headers=headers)
        if request["url"] == "/page/people":
            assert [person["id"] for person in reply.json()] == [sam.id]
        else:
            assert reply.status_code == 403, request
    assert_untouched(noor)


def test_those_same_requests_succeed_with_the_persons_own_key(web, daemon):
    used = {f"/page/{op}" for op in (*page.READS, *page.WRITES, "export", "people")}
    for place, request in enumerate(every_request("anyone", "anything")):
        if request["url"] in used or request["url"].startswith("/api/"):
            person = daemon.person()
            own = list(every_request(person.id, person.remember(text=SECRET).memory.id))[place]
            assert web.http.request(**own, headers={"X-API-Key": web.keys.issue(person.id)}).status_code == 200, own


@pytest.mark.parametrize("body", [{}, {"person": None}, {"person": ["x"]}])
def test_a_personal_key_cannot_leave_the_person_out(web, noor, body):
    assert web.http.post("/page/status", json=body, headers={"X-API-Key": web.keys.issue(noor.id)}).status_code == 403


def test_the_page_reaches_only_its_own_operations(web, daemon, noor):
    [turn] = noor.says("The marble is green.")
    move = {"person": noor.id, "ids": [turn], "to": daemon.person("Sam").id}
    assert web.http.post("/page/reassign", json=move).status_code == 404
    assert web.http.post("/page/status", json=move | {"op": "reassign"}).status_code == 400
    assert "marble" in texts(noor.memories("turn"))


def test_a_key_in_the_address_or_a_cookie_is_not_accepted(web, noor):
    reply = httpx.get(
        web.url + memories_of(noor.id),
        params={"X-API-Key": KEY},
        headers={"Cookie": f"X-API-Key={KEY}"},
        trust_env=False,
    )
    assert reply.status_code == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.example:80"},
        {"Host": "localhost.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_refused_even_with_the_key(web, noor, secret, headers):
    assert {web.http.request(**request, headers=headers).status_code for request in every_request(noor.id, secret)} == {
        403
    }
    assert_untouched(noor)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "LocalHost:8740"},
        {"Host": "[::1]:8740"},
        {"Host": "192.0.2.7"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ],
)
def test_its_own_names_and_a_link_from_elsewhere_open_the_page(web, headers):
    assert web.http.get("/", headers=headers).status_code == 200


@pytest.mark.parametrize("path", ["/", "/static/js/main.js", "/missing", memories_of("nobody")])
def test_every_reply_is_locked_down_and_never_cached(web, path):
    headers = web.http.get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["cache-control"] == "no-store"
    assert not {"access-control-allow-origin", "set-cookie"} & set(headers)


@pytest.mark.parametrize(
    ("content", "status"),
    [(b"{", 400), (b"[]", 400), (b"\xff", 400), (b'{"person": 3}', 400), (b" " * (2 << 20), 413)],
    ids=["cut short", "a list", "not text", "a bad field", "too large"],
)
def test_a_bad_body_is_refused_with_its_cause(web, content, status):
    reply = web.http.post("/page/stats", content=content)
    assert reply.status_code == status and reply.json()["error"]["message"]


def test_the_log_holds_no_key_name_or_search_word(daemon, noor, secret):
    with Web(daemon.socket) as web:
        for headers in ({}, {"X-API-Key": "a-wrong-key"}):
            for request in every_request(noor.id, secret):
                web.http.request(**request, headers=headers)
        web.stop()
        assert web.log.read_text().splitlines() == [f"The review page is at {web.url}/"]


def test_a_key_is_issued_and_revoked_while_the_server_runs(web, daemon):
    person = daemon.person(id="Zoë/2 ?#%\n")
    flags = ("--person", person.id, "--keys-dir", web.keys_dir)
    keys = [run("web", "key", *flags).stdout.strip() for _ in range(2)]

    def answers():
        return [web.http.get(memories_of(person.id), headers={"X-API-Key": key}).status_code for key in keys]

    assert answers() == [200, 200]
    stored = "".join(file.name + file.read_text() for file in web.keys_dir.iterdir())
    assert "Zo" not in stored and keys[0].split(".")[1] not in stored
    assert "Revoked 2 keys" in run("web", "revoke", *flags).stdout
    assert answers() == [401, 401]
    assert "no keys" in run("web", "revoke", *flags).stderr


@pytest.mark.parametrize(
    ("key", "flags", "cause"),
    [
        ("", [], "set ROBOTMEM_API_KEY"),
        ("clé", [], "printable ASCII"),
        ("short", ["--host", "0.0.0.0"], "16 characters"),
        (KEY, ["--certificate", "missing.pem"], "cannot use the certificate"),
    ],
)
def test_it_says_why_it_will_not_start(daemon, key, flags, cause):
    result = run("web", "--socket", daemon.socket, "--port", free_port(), *flags, env={"ROBOTMEM_API_KEY": key})
    assert result.returncode == 1 and cause in result.stderr and "Traceback" not in result.stderr


def test_a_port_in_use_is_named(web):
    result = run(*web.arguments, env={"ROBOTMEM_API_KEY": KEY})
    assert result.returncode == 1 and f"cannot listen on 127.0.0.1 port {web.port}" in result.stderr


def test_https_a_further_name_and_another_agent(daemon, noor, tmp_path):
    pem = tmp_path / "robot.pem"
    openssl = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=robot -addext subjectAltName=IP:127.0.0.1".split()
    subprocess.run([*openssl, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    flags = ("--certificate", pem, "--allow-host", "robot.example", "--agent-id", "pip")
    with Web(daemon.socket, *flags, scheme="https", verify=ssl.create_default_context(cafile=pem)) as web:
        assert web.http.get(memories_of(noor.id, "pip"), headers={"Host": "robot.example"}).status_code == 200
        assert web.http.get(memories_of(noor.id, "robot")).status_code == 404


def test_the_server_imports_no_model_and_no_database():
    script = "import sys, robotmem.cli, robotmem.web.app; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "fastapi" in modules
    assert not {"apsw", "faiss", "llama_cpp", "numpy", "onnxruntime", "sqlalchemy", "tokenizers"} & set(modules)
