"""The dashboard as operators and officers use it: in one Chromium, behind a real mosquitto."""

import contextlib
import itertools
import re
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode, urlsplit

import flask
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium_axe_python import Axe

from doubles.dashboard import MARKUP, alerted, decided, online
from facegate.config import DashboardConfig
from facegate.deploy.demo import free_port
from facegate.messaging.connection import Connection
from facegate.web import serving
from facegate.web.dashboard import codes, fleet
from facegate.web.dashboard.access import write_user
from facegate.web.dashboard.server import running_dashboard
from rigs.brokers import DEVICE, wait_for
from rigs.fleets import SimulatedGate
from rigs.pages import chromium, metric

DESKTOP, PHONE = 1280, 360
QUICKER = """
const later = setTimeout;
window.setTimeout = (work, ms, ...rest) => later(work, ms === 2000 ? 200 : ms, ...rest);
"""
DRAWN = "return [...document.querySelectorAll(arguments[0])].filter((e) => e.getBoundingClientRect().width).length"
PASSWORD = "a password for the test"


@pytest.fixture(scope="module")
def shared_browser(tmp_path_factory):
    """Its pages refresh ten times as often."""
    with chromium(tmp_path_factory.mktemp("browser")) as driver:
        driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": QUICKER})
        driver.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Kathmandu"})
        yield driver


class Site:
    """A broker, a dashboard that can be restarted at the same address, and someone at a browser."""

    def __init__(self, browser, broker, folder):
        self.browser, self.run, self.broker, self.folder = browser, browser.execute_script, broker, folder
        self.port, self._running = free_port(), contextlib.ExitStack()

    def start(self, **settings):
        running = running_dashboard(
            self.broker.config(), self.folder, "127.0.0.1", self.port, DashboardConfig(**settings)
        )
        self.url = self._running.enter_context(running)

    def stop(self):
        self._running.close()

    def send(self, *messages):
        """Returns when the dashboard has stored them, which it shows by counting an unreadable one sent last."""

        def unreadable():
            return metric(self.url, "facegate_discarded_messages_total", cause="unreadable")

        before = unreadable()
        with Connection(self.broker.config(), "gates") as connection:
            for topic, payload in [*messages, ("facegate/last/alert", b"?")]:
                connection.deliver(topic, payload, retain=topic.endswith(("status", "health")))
        assert wait_for(lambda: unreadable() - before) == 1

    def open(self, page="", **query):
        self.browser.get(f"{self.url}{page}?{urlencode(query)}")

    def resize(self, width, scheme="light"):
        size = {"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        shown = "[...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
        return [" ".join(text.split()) for text in self.run(f"return {shown}.map((e) => e.innerText)", selector)]

    def text(self, selector="main"):
        return " ".join(self.texts(selector))

    def shows(self, selector, *texts):
        wait_for(lambda: self.texts(selector) == list(texts))

    def follow(self, selector, *keys):
        """Clicks, or types, and waits for the page that this leads to."""
        self.run("window.left = true")
        self.find(selector).send_keys(*keys) if keys else self.find(selector).click()
        wait_for(lambda: self.run("return !window.left && document.readyState == 'complete'"))


@pytest.fixture
def site(shared_browser, open_broker, tmp_path, monkeypatch):
    monkeypatch.setattr(fleet, "SILENT_S", 600)  # these gates send health once, and the machine may be busy
    site = Site(shared_browser, open_broker, tmp_path / "dashboard")
    site.resize(DESKTOP)
    site.start()
    yield site
    shared_browser.get("about:blank")
    site.stop()


def words(section, code):
    return codes.TABLE[section][code].words


def test_without_the_broker_or_the_dashboard_gates_are_unknown_and_the_data_has_an_age(site):
    site.send(*online(ago_s=200))
    site.open()
    assert site.texts("#gates .state") == ["ready"]
    site.broker.stop()
    site.shows(".state", "unknown", "unknown")
    assert re.search(r"The broker is not reached.* The newest data is \d min old", site.text("#banners"))
    assert re.search(r"Last heard \d min ago", site.text("#gates"))
    site.broker.start()
    site.shows(".state", "ready", "ready")
    site.stop()
    site.shows(".state", "unknown", "unknown")
    assert re.search(r"The dashboard does not answer.* This page is \d+ s old", site.text("#banners"))
    site.start()
    site.shows(".state", "ready", "ready")
    assert site.text("#banners") == ""


def test_a_dead_gate_is_not_ready_after_the_dashboard_restarts(site):
    site.send(*online("alive"), *online("killed"), *online("lost", ago_s=3600))
    will = "facegate/killed/status", b"offline"
    Connection(site.broker.config(), "killed", will=will).abandon()
    for folder in (site.folder, site.folder.with_name("a new one")):
        site.stop()
        site.folder = folder
        site.start()
        site.send()
        site.open()
        site.shows("#gates :is(a, .state)", "killed", "offline", "lost", "silent", "alive", "ready")


def test_a_refresh_moves_nothing_that_the_viewer_is_using(site):
    site.send(*(each for number in range(40) for each in online(f"gate-{number:02d}")))
    site.open()
    site.find("[name=q]").send_keys("half typed", *[Keys.TAB] * 22)
    site.run("getSelection().selectAllChildren(document.querySelector('#gate-gate-20 a')); scrollTo(0, 500)")
    state = """return [document.activeElement.innerText, String(getSelection()), scrollY,
        document.activeElement.getBoundingClientRect().toJSON(), document.querySelector("[name=q]").value]"""
    before = site.run(state)
    assert before[:3] == ["gate-20", "gate-20", 500]
    site.run("setInterval(() => document.dispatchEvent(new Event('pointermove')), 100)")  # however long this takes
    site.send(decided(1, device="gate-20"), ("facegate/gate-39/status", b"stopped"))
    site.shows("#gate-gate-39 .state", "stopped")
    assert site.texts("#gate-gate-20 .n")[0] == "1"
    assert site.run(state) == before
    site.run("const real = performance.now.bind(performance); let n = 0; performance.now = () => real() + 1e5 * ++n")
    wait_for(lambda: site.texts("#gates a")[0] == "gate-39")  # once they pause, the most urgent does come first
    assert site.run(state)[:2] == before[:2]


def test_an_attack_stays_until_acknowledged_and_opens_its_cause(site):
    pad = {"score": 0.93, "threshold": 0.5, "cues": {"relief": 0.93, "pulse": 0.2}, "required": ["relief"]}
    site.send(decided(1, "attack", "flat_face", transaction="t-17", pad=pad), alerted(decision="d1", ago_s=60))
    site.send(*(alerted("clock_jump", "by 5 s") for _ in range(25)))
    site.open()
    assert site.texts("#alerts .what")[:2] == [words("alerts", "attack"), words("alerts", "clock_jump")]
    site.follow("#alerts a")
    flat = codes.TABLE["reasons"]["flat_face"]
    assert (site.text("h1"), site.text(".reasons")) == (f"Attack at {DEVICE}", f"{flat.words} {flat.advice}")
    assert {"Relief 0.93 over 0.50", "Pulse not required 0.20 under 0.50"} < set(site.texts("#scores tr"))
    assert "Transaction t-17" in site.text("#facts")
    site.follow("#alert-1 [name=note]", "a poster", Keys.ENTER)
    site.stop()
    site.start()
    site.open("alerts")
    assert site.texts("#kinds a") == ["All kinds 25", f"{words('alerts', 'clock_jump')} 25"]
    site.find("#alert-26 input").click()
    site.follow("#acknowledge button")
    site.follow("[href*='show=acknowledged']")
    assert len(site.texts("#alerts li")) == 2
    assert re.search("Acknowledged by this machine, .*: a poster", site.text("#alert-1"))


def test_the_demo_shows_its_travellers_on_the_screen_and_raises_no_false_alert(site, tmp_path):
    short_cast = "import facegate.deploy.demo as d, facegate.cli as c; d.CAST = {'flat_print': ''}; c.main()"
    command = [sys.executable, "-c", short_cast, "demo", "--dashboard", "--screen"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as demo:
        try:
            shown = "".join(itertools.takewhile(lambda line: "Ctrl-C" not in line, demo.stdout))
            urls = dict(re.findall(r"(dashboard|screen) is at (\S+)", shown))
            site.url = urls["dashboard"]
            site.browser.get(urls["screen"])
            wait_for(lambda: site.run(DRAWN, "#face, #bar") == 2, 120)
            # The second service's first traveller comes long after its first look at the commands.
            wait_for(lambda: time.sleep(0.2) or metric(site.url, "facegate_decisions_total") >= 2, 120)
            site.open("alerts", show="all")
            kinds = site.run("return [...document.querySelectorAll('.what span')].map((e) => e.title)")
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
    assert set(kinds) - {"low_frame_rate", "timestamp_fault"} == {"attack"}  # on a busy machine, those two are true


def test_a_retired_gates_figures_stand(site):
    site.send(*online("a"), *online("b"), decided(1, device="a"), decided(1, "attack", device="b"))
    site.open()
    assert site.texts("#tiles strong") == ["2", "2", "50.00%", "0.00%", "0.00%"]
    site.send(("facegate/b/health", b""), ("facegate/b/status", b""))
    site.shows("#gates .state", "ready", "retired")
    assert site.texts("#tiles strong") == ["1", "2", "50.00%", "0.00%", "0.00%"]


def test_cameras_and_simulated_gates_are_counted_apart_on_every_page(site):
    site.send(*online("real"), decided(1, device="real"), *online("rehearsal", source="simulated", version="9"))
    made_up = [decided(n, "attack", "flat_face", device="rehearsal", source="simulated") for n in (1, 5)]
    site.send(*made_up, alerted(device="rehearsal", decision="d1"), alerted("clock_jump", device="rehearsal"))
    site.open()
    assert site.texts("#tiles strong")[:3] == ["1", "1", "0.00%"]
    assert (site.text("#decisions p"), site.text(".count")) == ("0 missing from sequences", "")
    site.follow("#sources [href*=simulated]")
    assert site.texts("#tiles strong")[:3] == ["1", "2", "100.00%"]
    assert (site.text("#decisions p"), site.text(".count")) == ("3 missing from sequences", "2")
    site.follow("header [href^=decisions]")
    assert site.texts("#found bdi") == ["rehearsal"] * 2
    signs = f"rehearsal|{words('reasons', 'flat_face')}"
    for page, source in itertools.product(["alerts", "decisions", "trends", "versions", "officer"], ["", "simulated"]):
        site.open(page, source=source, every=1)
        assert bool(re.search(signs, site.text())) == bool(source), page


def test_zurich_finds_zürich(site):
    site.send(*online("Zürich 1"), *online("Genève 1"))
    site.open()
    site.follow("[name=q]", "zurich", Keys.ENTER)
    assert site.texts("#gates a") == ["Zürich 1"]


def test_what_is_newer_than_the_dashboard_is_shown_as_it_is(site):
    site.send(*online(state="resting", faults={"fan_fault": "stalled"}), alerted("door_forced", "at 3 N", newtons=3))
    site.send(decided(1, "deferred", "wet_face", humidity=0.9))
    site.open()
    assert site.text("#gates tbody") == f"{DEVICE} resting 1 0.00% 100.00% fan_fault: stalled"
    site.follow("#alerts a")
    site.find("summary").click()
    assert (site.text("h1"), "at 3 N" in site.text(), '"newtons": 3' in site.text("pre")) == ("door_forced", True, True)
    site.open("officer", watch=DEVICE)
    site.follow(".referral a")
    site.find("summary").click()
    assert (site.text("h1"), site.text(".reasons")) == (f"deferred at {DEVICE}", "wet_face")
    assert '"humidity": 0.9' in site.text("pre")


def test_each_of_300_gates_is_reached_on_a_phone(site):
    names = [f"gate-{number:03d}" for number in range(300)]
    site.send(*(each for name in names for each in online(name)))
    site.resize(PHONE)
    site.open()
    reached = site.texts("#gates a")
    while site.texts("#next"):
        site.follow("#next")
        reached += site.texts("#gates a")
    assert reached == names
    site.follow("#gate-gate-299 a")
    assert (site.text("h1 bdi"), site.text("#states strong")) == ("gate-299", "ready")


def test_an_officer_chooses_gates_sees_a_referral_arrive_and_marks_it(site):
    site.send(*online("a"), *online("b"), *(decided(number, device="a") for number in range(1, 4)))
    site.open("officer")
    site.find("#gate-a input").click()
    site.follow("#watch button")
    assert site.text("#nobody") == "No referral is waiting for a mark."
    site.send(decided(4, "attack", "flat_face", device="a"), decided(1, "attack", "flat_face", device="b"))
    site.shows(".referral h2", "a Attack")
    site.find(".referral [name=note]").send_keys("a cap's peak", Keys.ENTER)
    ActionChains(site.browser).move_to_element(button := site.find("button.genuine")).perform()
    site.run("setInterval(() => document.dispatchEvent(new Event('pointermove')), 100)")
    place = button.rect
    site.send(decided(5, "undetermined", "no_pulse", device="a"))
    site.shows(".referral h2", "a Attack", "a Undetermined")
    assert (button.rect, site.browser.title) == (place, "(2) Referred travellers · facegate")
    site.follow("button.genuine")
    assert (site.texts(".referral h2"), site.text("#false-alarms strong")) == (["a Undetermined"], "20.00%")
    site.follow("#marked li a")
    assert re.search("Genuine by this machine, .*: a cap's peak", site.text("#marks"))


def test_times_are_read_and_typed_in_the_viewers_zone(site):
    noon = (datetime.now(UTC) - timedelta(days=2)).replace(hour=12, minute=0, second=0, microsecond=0)
    site.send(*(decided(n, time=(noon + timedelta(minutes=n - 2)).isoformat()) for n in (1, 2, 3)))
    site.open("decisions")
    for name, local in (("since", "17:45"), ("until", "17:46")):
        site.run("arguments[0].value = arguments[1]", site.find(f"[name={name}]"), f"{noon:%Y-%m-%d}T{local}")
    site.follow("#filters button")
    (shown,) = site.texts("#found time")
    assert shown.endswith("17:45:00")
    assert site.find("#found time").get_attribute("title") == f"{noon:%Y-%m-%d} 12:00:00 UTC"
    assert site.find("[name=since]").get_attribute("value") == f"{noon:%Y-%m-%d}T17:45"


def test_a_page_on_another_port_cannot_acknowledge(site):
    site.send(alerted())
    other = flask.Flask(__name__)
    form = f'<form method="post" action="{site.url}acknowledge"><button name="alert" value="1">Go</button></form>'
    other.add_url_rule("/", "page", lambda: form)
    with serving(other, "127.0.0.1", 0) as url:
        site.browser.get(url)
        site.follow("button")
    assert (site.text("h1"), metric(site.url, "facegate_open_alerts")) == ("Forbidden", 1)


def test_every_page_is_accessible_fits_a_phone_loads_nothing_from_elsewhere_and_keeps_text_as_text(site, tmp_path):
    gate, odd = SimulatedGate(MARKUP), SimulatedGate("x" * 64)
    odd.made_by |= {"version": "0.0.9", "calibrated": None}
    site.send(*gate.presence(state="fault", faults={"sensor_fault": MARKUP}), *odd.presence(), *online())
    site.send(*(each for _ in range(60) for each in odd.traveller(time.time() - 5 * 3600)))
    site.send(
        *(each for reason in ["bad_exposure"] * 6 + ["flat_face"] for each in gate.traveller(time.time(), reason))
    )
    site.send(decided(1, "attack", "flat_face", device=MARKUP), alerted(detail=MARKUP, device=MARKUP, decision="d1"))
    write_user(tmp_path / "users", "desk-1", PASSWORD)
    site.stop()
    site.start(users_file=tmp_path / "users")

    def check():
        site.run("window.fetch = () => new Promise(() => {})")  # the checker needs a page that holds still
        axe = Axe(site.browser)
        axe.inject()
        for width, scheme in ((DESKTOP, "light"), (PHONE, "dark")):
            site.resize(width, scheme)
            faults = axe.run(options='{"resultTypes": ["violations"], "rules": {"target-size": {"enabled": true}}}')
            found = [
                (each["id"], each["nodes"][0]["html"]) for each in faults["violations"] if each["impact"] != "minor"
            ]
            assert found == [], site.browser.current_url
            assert site.run("return document.documentElement.scrollWidth") <= width, site.browser.current_url
        loaded = site.run("return performance.getEntriesByType('resource').map((entry) => entry.name)")
        assert {urlsplit(address).netloc for address in loaded} == {urlsplit(site.url).netloc}
        assert site.run("return document.images.length") == 0

    site.open("decision", gate=MARKUP, id="d1")
    check()
    site.find("[name=user]").send_keys("desk-1")
    site.follow("[name=password]", PASSWORD, Keys.ENTER)
    site.find("#marks [name=note]").send_keys(MARKUP)
    site.follow("button.confirmed")
    assert (site.text("h1 bdi"), site.texts("#marks :is(bdi, q)")) == (MARKUP, ["desk-1", MARKUP])
    check()
    pages = [("", {}), ("", {"gate": MARKUP}), ("alerts", {}), ("alert", {"number": 0}), ("alert", {"number": 1})]
    pages += [
        ("decisions", {"gate": MARKUP}),
        ("trends", {}),
        ("versions", {}),
        ("choose", {}),
        ("officer", {"every": 1}),
    ]
    for page, query in pages:
        site.open(page, **query)
        check()
