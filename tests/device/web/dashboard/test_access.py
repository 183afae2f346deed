"""Who may read and write. Other addresses are tried by calling the application, so nothing listens on one."""

import http.client
import socket
import ssl
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from doubles.dashboard import OWN_PAGE, alerted, decided, text_of
from facegate.cli import main
from facegate.config import DashboardConfig, load_config
from facegate.web.dashboard import access, alerts, server
from facegate.web.dashboard.access import read_users, write_user
from facegate.web.dashboard.pages import PAGES
from facegate_models.errors import InputError
from rigs.brokers import DEVICE
from rigs.pages import get

ELSEWHERE, PROXY = "192.0.2.1", "192.0.2.7"  # reserved for documentation
PASSWORD = "a password for the test"
BY_PROXY = {"proxy_header": "X-Forwarded-User", "trusted_proxies": [PROXY, "127.0.0.1"]}


@pytest.fixture
def users_file(tmp_path):
    write_user(tmp_path / "users", "desk-1", PASSWORD)
    return tmp_path / "users"


def sign_in(client, user="desk-1", password=PASSWORD, **fields):
    return client.post("/sign-in", data={"user": user, "password": password, **fields}, headers=OWN_PAGE)


def acknowledged_by(board):
    return alerts.get(board.database, 1).acknowledged_by


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://proxy.example"}, 303),
        (OWN_PAGE, 303),
        ({"Sec-Fetch-Site": "cross-site", **OWN_PAGE}, 403),
        ({"Sec-Fetch-Site": "same-site", "Origin": "http://localhost:9"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({}, 403),
        ({"Host": "rebound.example", "Origin": "http://rebound.example", "Sec-Fetch-Site": "same-origin"}, 421),
    ],
    ids=str,
)
def test_on_loopback_only_the_dashboards_own_pages_can_write(board, headers, status):
    board.take(alerted(), decided(1, "attack"))
    client = board.client()
    assert client.post("/acknowledge", data={"alert": 1}, headers=headers).status_code == status
    assert (
        client.post("/mark", data={"gate": DEVICE, "id": "d1", "mark": "genuine"}, headers=headers).status_code
        == status
    )
    written = [*board.database.execute("SELECT marked_by FROM marks UNION ALL SELECT acknowledged_by FROM alerts")]
    assert written == ([("this machine",)] * 2 if status == 303 else [(None,)])


@pytest.mark.parametrize("host", [ELSEWHERE, "0.0.0.0", "::", "", "dashboard.example"])
def test_with_no_login_and_no_proxy_it_refuses_to_listen_elsewhere(facegate, open_broker, tmp_path, monkeypatch, host):
    monkeypatch.setattr(server, "serving", lambda *_: pytest.fail("it was about to listen"))
    refusal = facegate("dashboard", "--broker", open_broker.url, "--state-dir", tmp_path, "--host", host, status=2)
    assert "set users_file or proxy_header" in refusal.stderr


def test_a_login_or_a_proxy_allows_another_address_but_a_login_needs_a_user(users_file, caplog):
    access.check_access(ELSEWHERE, DashboardConfig(**BY_PROXY))
    access.check_access(ELSEWHERE, DashboardConfig(users_file=users_file))
    assert "passwords will cross the network in the clear" in caplog.text
    for content, refusal in [("", "holds no user"), (f"desk-1:{PASSWORD}", "line 1 is not a name and a hashed")]:
        users_file.write_text(content)
        with pytest.raises(InputError, match=refusal):
            access.check_access(ELSEWHERE, DashboardConfig(users_file=users_file))


@pytest.mark.parametrize(
    ("lines", "refusal"),
    [
        ('proxy_header = "X-User"', "need each other"),
        ('cert_file = "web.crt"', "need each other"),
        ('proxy_header = "X-User"\ntrusted_proxies = ["0.0.0.0/0"]', "must not hold every address"),
        ('proxy_header = "X-User"\ntrusted_proxies = ["::1"]\nusers_file = "users"', "not both"),
    ],
)
def test_half_a_setting_is_refused(tmp_path, lines, refusal):
    (tmp_path / "config").write_text(f"[dashboard]\n{lines}")
    with pytest.raises(InputError, match=refusal):
        load_config(tmp_path / "config")


def test_the_command_stores_only_a_hash(tmp_path):
    def run(user, password):
        arguments = ["dashboard", "--config", str(tmp_path / "config"), "--set-password", user]
        return CliRunner().invoke(main, arguments, input=f"{password}\n" * 2).exit_code

    (tmp_path / "config").write_text('[dashboard]\nusers_file = "users"')
    assert [run("desk-1", PASSWORD), run("desk-2", PASSWORD), run("desk-3", "short"), run("a:b", PASSWORD)] == [
        0,
        0,
        2,
        2,
    ]
    hashes = read_users(tmp_path / "users")
    assert (list(hashes), len(set(hashes.values()))) == (["desk-1", "desk-2"], 2)
    assert (tmp_path / "users").stat().st_mode & 0o777 == 0o600
    assert PASSWORD not in (tmp_path / "users").read_text()


def test_a_login_guards_every_page_and_names_who_acknowledged(board, users_file):
    board.take(alerted())
    client = board.client(ELSEWHERE, users_file=users_file)
    for path in [*PAGES, "/marks.csv"]:
        assert client.get(path).location.startswith("sign-in?back=")
    client.post("/acknowledge", data={"alert": 1}, headers=OWN_PAGE)
    assert acknowledged_by(board) is None
    assert [sign_in(client, password="wrong").status_code, sign_in(client, "nobody").status_code] == [403, 403]
    assert sign_in(client, back="//elsewhere.example").location == "./"
    assert sign_in(client, back="alerts?show=all").location == "alerts?show=all"
    client.post("/acknowledge", data={"alert": 1}, headers=OWN_PAGE)
    assert "Acknowledged by desk-1" in text_of(client.get("/alerts?show=all"))
    client.post("/sign-out", headers=OWN_PAGE)
    assert client.get("/").status_code == 303


def test_a_session_outlasts_a_restart_but_not_its_password(board, users_file):
    before, after = (board.client(ELSEWHERE, users_file=users_file) for _ in range(2))
    sign_in(before)
    after.set_cookie("facegate", before.get_cookie("facegate").value)
    assert after.get("/").status_code == 200
    write_user(users_file, "desk-1", PASSWORD[::-1])
    assert after.get("/").status_code == 303


def test_prometheus_signs_in_by_header_and_guessing_is_cut_short(board, users_file, monkeypatch):
    monkeypatch.setattr(access, "MAX_FAILURES", 2)
    monkeypatch.setattr(access, "FAILURES_WINDOW_S", 3600)
    client = board.client(ELSEWHERE, users_file=users_file)
    tries = [None, *(("desk-1", password) for password in (PASSWORD, "one", "two", PASSWORD))]
    assert [client.get("/metrics", auth=auth).status_code for auth in tries] == [401, 200, 401, 401, 429]
    assert client.get("/metrics", auth=tries[1], environ_base={"REMOTE_ADDR": PROXY}).status_code == 200


@pytest.mark.parametrize(
    ("peer", "host", "user", "kept"),
    [
        (PROXY, "dashboard.example", "guichet-é", "guichet-é"),
        (f"::ffff:{PROXY}", "dashboard.example", "desk-1", "desk-1"),
        (PROXY, "dashboard.example", "", None),
        ("192.0.2.8", "dashboard.example", "desk-1", None),
        ("127.0.0.1", "rebound.example", "desk-1", None),
    ],
)
def test_only_a_trusted_proxy_can_name_the_user(board, peer, host, user, kept):
    board.take(alerted())
    headers = {"Host": host, "Sec-Fetch-Site": "same-origin", "X-Forwarded-User": user.encode().decode("latin-1")}
    client = board.client(ELSEWHERE, **BY_PROXY)
    client.post("/acknowledge", data={"alert": 1}, headers=headers, environ_base={"REMOTE_ADDR": peer})
    assert acknowledged_by(board) == kept


def test_the_server_drops_a_header_that_imitates_the_proxys(open_broker, tmp_path):
    with server.running_dashboard(open_broker.config(), tmp_path, "127.0.0.1", 0, DashboardConfig(**BY_PROXY)) as url:
        assert [get(url, "/", **{name: "desk-1"})[0] for name in ("X-Forwarded-User", "X_Forwarded_User")] == [200, 403]
        assert get(url, "/../dashboard.sqlite", **{"X-Forwarded-User": "desk-1"})[0] == 404


def test_with_a_certificate_it_serves_https_and_a_secure_cookie(open_broker, tmp_path, certificates, users_file):
    files = {"cert_file": certificates / "broker.crt", "key_file": certificates / "broker.key"}
    settings, trust = (
        DashboardConfig(users_file=users_file, **files),
        ssl.create_default_context(cafile=certificates / "ca.crt"),
    )
    with server.running_dashboard(open_broker.config(), tmp_path, "127.0.0.1", 0, settings) as url:
        idle = socket.create_connection(("127.0.0.1", urlsplit(url).port))
        connection = http.client.HTTPSConnection(urlsplit(url).netloc, context=trust)
        headers = {"Origin": url.rstrip("/"), "Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST", "/sign-in", f"user=desk-1&password={PASSWORD}", headers)
        assert "Secure; HttpOnly" in connection.getresponse().headers["Set-Cookie"]
        connection.close()
        trust.wrap_socket(idle, server_hostname="127.0.0.1").close()  # nobody had to wait until it was dropped
    mismatched = settings.model_copy(update={"key_file": certificates / "ca.key"})
    with (
        pytest.raises(InputError, match="not a PEM certificate with its own"),
        server.running_dashboard(open_broker.config(), tmp_path, "127.0.0.1", 0, mismatched),
    ):
        pass
