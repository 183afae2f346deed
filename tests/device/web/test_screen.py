"""The traveller's screen in Chromium, through mosquitto with the shipped ACL."""

import contextlib
import itertools
import json
import re
import signal
import subprocess
import sys
import threading

import cv2
import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from facegate.decision.verdict import Guidance
from facegate.deploy.demo import free_port
from facegate.record.alerts import encode
from facegate.web.screen import display, server
from facegate.web.screen.texts import INSTRUCTIONS, SHIPPED_TEXTS, read_languages
from rigs.brokers import DEVICE, wait_for
from rigs.examples import health
from rigs.pages import chromium, get

FACEGATE = [sys.executable, "-m", "facegate"]
TEXTS = {language.tag: language.texts for language in read_languages()}
MARKUP = "</script><img src=x onerror=alert(1)> &amp; {{ 7 }}"
OFF_CENTRE = {"direction": "left", "face": {"x": 0.6, "y": 0.3, "size": 0.7}, "progress": 0.4}
CONTRASTS = """
const luminance = (color) => {
  const [r, g, b] = color.match(/[\\d.]+/g).map((v) => v / 255).map((v) => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
};
const behind = (e) => getComputedStyle(e).backgroundColor.startsWith("rgba") ? behind(e.parentElement) : getComputedStyle(e).backgroundColor;
const ratios = (selector, property, own) => [...document.querySelectorAll(selector)].map((e) => {
  const ratio = luminance(getComputedStyle(e)[property]) / luminance(behind(own ? e : e.parentElement));
  return Math.max(ratio, 1 / ratio);
});
return [ratios("h1, button, #progress-label", "color", true), [
  ...ratios("svg :is(path, ellipse, circle, rect)", "stroke"), ...ratios("button, #bar", "borderTopColor"),
  ...ratios("#fill", "backgroundColor"), ...ratios(":focus-visible", "outlineColor")]];
"""  # noqa: E501
BOXES = """
return [...document.querySelectorAll(arguments[0])].map((e) => e.getBoundingClientRect().toJSON()).filter((b) => b.width);
"""  # noqa: E501


class ScriptedGate:
    """Repeats its last prompt, as a gate does."""

    def __init__(self, observer):
        self.send, self.prompt, self._stop, self._lock = observer.send, None, threading.Event(), threading.Lock()
        self._client = observer.client
        self._thread = threading.Thread(target=self._repeat)
        self._thread.start()

    def say(self, guidance, **fields):
        with self._lock:
            self.prompt = guidance and {"schema": 1, "guidance": guidance, **fields}
            self._publish()

    def _publish(self):
        if self.prompt:
            self._client.publish(f"facegate/{DEVICE}/guidance", json.dumps(self.prompt))

    def _repeat(self):
        while not self._stop.wait(0.1):
            with self._lock:
                self._publish()

    def close(self):
        self._stop.set()
        self._thread.join()


class Page:
    def __init__(self, browser):
        self.browser, self.run = browser, browser.execute_script

    def shows(self, instruction, tag="en"):
        read = "return [document.querySelector('h1')?.innerText, document.documentElement?.lang]"
        wait_for(lambda: self.run(read) == [TEXTS[tag][instruction], tag])

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def boxes(self, selector):
        return self.run(BOXES, selector)

    def light(self):
        """The mean of each colour in linear light, where a white screen gives 1."""
        picture = cv2.imdecode(np.frombuffer(self.browser.get_screenshot_as_png(), np.uint8), cv2.IMREAD_COLOR)
        return cv2.mean(cv2.LUT(picture, np.linspace(0, 1, 256) ** 2.2))[:3]

    def emulate(self, width, height, motion="reduce", media=()):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": name, "value": value} for name, value in [("prefers-reduced-motion", motion), *media]]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


@pytest.fixture(scope="module")
def shared_browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as driver:
        yield driver


@pytest.fixture
def browser(shared_browser):
    yield shared_browser
    shared_browser.get("about:blank")
    shared_browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    shared_browser.get_log("browser")  # which empties it


@pytest.fixture
def gate(observer):
    with contextlib.closing(ScriptedGate(observer)) as scripted:
        yield scripted


@pytest.fixture
def screen(broker):
    return lambda port=0, language=None: server.running_screen(
        broker.config("screen-07"), DEVICE, read_languages(default=language), port
    )


@pytest.fixture
def page(browser, screen):
    with screen() as url:
        browser.get(url)
        yield Page(browser)


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_each_instruction_has_its_own_pictogram_and_is_announced_once(page, gate):
    page.shows("out_of_service")
    page.run("""window.spoken = [];
        new MutationObserver((all) => all.forEach(() => spoken.push(document.querySelector("h1").textContent)))
          .observe(document.querySelector("[role=status][aria-live=polite]"), {subtree: true, childList: true})""")
    drawings = set()
    for instruction in INSTRUCTIONS[:-1]:
        way = re.fullmatch("move_(left|right|up|down)", instruction)
        gate.say("one_at_a_time" if instruction == "done" else "done")  # for one frame
        gate.say("centre_face" if way else instruction, direction=way and way[1])
        page.shows(instruction)
        assert len(page.boxes(".pictogram")) == 1 and not page.boxes("#outline")
        drawings.add(page.find(".pictogram:not([hidden])").get_attribute("innerHTML"))
    assert len(drawings) == len(INSTRUCTIONS) - 1
    spoken = page.run("return spoken")
    assert spoken[spoken.index(TEXTS["en"]["look_at_camera"]) :] == [TEXTS["en"][key] for key in INSTRUCTIONS[1:-1]]
    assert [entry for entry in page.browser.get_log("browser") if entry["level"] == "SEVERE"] == []


def test_the_outline_and_arrow_are_physical_in_every_language_and_the_page_is_accessible(page, gate):
    page.emulate(1280, 800)
    ActionChains(page.browser).send_keys(Keys.TAB).perform()
    gate.say("centre_face", **OFF_CENTRE)
    page.shows("move_left")
    for tag in TEXTS:
        assert page.browser.switch_to.active_element.get_attribute("lang") == tag
        ActionChains(page.browser).send_keys(Keys.ENTER).perform()
        page.shows("move_left", tag)
        assert page.run("return document.dir") == ("rtl" if tag == "ar" else "ltr")
        assert middle(page.boxes("button[lang=en]")[0]) < middle(page.boxes("button[lang=ar]")[0])
        assert page.browser.title == TEXTS[tag]["title"]
        names = [page.find(part).accessible_name for part in ("#outline", "#bar", "nav", "[aria-pressed=true]")]
        assert names == [TEXTS[tag][key] for key in ("outline", "progress", "languages", "name")]
        (face,), (target,), (tip,), (arrow,) = map(page.boxes, ["#face", "#target", ".tip", ".pictogram"])
        assert middle(face)[0] > target["right"] and middle(face)[1] > middle(target)[1] + 20
        assert face["width"] < 0.7 * target["width"] and tip["right"] < middle(arrow)[0]
        text, graphics = page.run(CONTRASTS)
        assert min(text) >= 4.5 and min(graphics) >= 3
        ActionChains(page.browser).send_keys(Keys.TAB).perform()
    assert page.find("#bar").get_attribute("aria-valuenow") == "40"
    assert page.boxes("#fill")[0]["width"] == pytest.approx(0.4 * page.boxes("#bar")[0]["width"], rel=0.05)

    def style(name, *selectors):
        return {page.find(selector).value_of_css_property(name) for selector in selectors}

    assert len(style("stroke-dasharray", "#face", "#target")) == 2
    assert len(style("text-decoration-line", "[aria-pressed=true]", "[aria-pressed=false]")) == 2
    assert style("transition-duration", "#face", "#fill") == {"0s"}
    page.emulate(1280, 800, motion="no-preference")
    assert "0s" not in style("transition-duration", "#face", "#fill")


@pytest.mark.parametrize(
    ("size", "media"),
    [((800, 480), []), ((768, 1024), [("prefers-color-scheme", "dark"), ("forced-colors", "active")])],
    ids=["wide", "upright, with a dark theme"],
)
def test_the_screen_lights_the_face_brightly_and_in_one_steady_colour(page, gate, size, media):
    page.emulate(*size, "no-preference", media)
    lights = []
    for guidance, progress in zip(Guidance, np.linspace(0, 1, len(Guidance)), strict=True):
        gate.say(guidance, face=OFF_CENTRE["face"], progress=progress)
        page.shows(guidance)
        lights.append(page.light())
        assert page.run("return document.getAnimations().every((each) => each instanceof CSSTransition)")
    assert np.min(lights) > 0.85
    assert np.ptp(lights, axis=0).max() < 0.06
    assert np.ptp(lights / np.mean(lights, axis=1, keepdims=True), axis=0).max() < 0.001


def test_every_text_fits_every_shape_of_screen(page, gate):
    gate.say("centre_face", **OFF_CENTRE)
    page.shows("move_left")
    largest = """const root = document.documentElement, sizes = [];
        for (const each of languages) for (const key of arguments[0]) {
          speak(each);
          document.querySelector("h1").textContent = each.texts[key];
          sizes.push([root.scrollWidth - root.clientWidth, root.scrollHeight - root.clientHeight]);
        }
        return [0, 1].map((axis) => Math.max(...sizes.map((size) => size[axis])));"""
    for width, height in [(1920, 1080), (1080, 1920), (1024, 768), (768, 1024), (800, 480), (320, 568), (320, 256)]:
        page.emulate(width, height)
        too_wide, too_tall = page.run(largest, INSTRUCTIONS)
        assert too_wide == 0 and (too_tall == 0 or width == 320), (width, height)
        assert min(min(box["width"], box["height"]) for box in page.boxes("button")) >= 44
        for a, b in itertools.combinations(page.boxes("h1, .pictogram, #outline, #progress, button"), 2):
            apart = max(a["left"] - b["right"], b["left"] - a["right"], a["top"] - b["bottom"], b["top"] - a["bottom"])
            assert apart >= 0, (width, height)


def test_a_language_lasts_for_one_traveller(browser, screen, gate, monkeypatch):
    page = Page(browser)

    def step(instruction, tag):
        gate.say(instruction)
        page.shows(instruction, tag)

    with screen(language="fr") as url:
        browser.get(url)
        step("idle", "fr")
        page.find("button[lang=ar]").click()
        for instruction in ("hold_still", "idle", "open_mouth", "done"):  # out of view for a moment, on the way
            step(instruction, "ar")
        step("hold_still", "fr")
        page.find("button[lang=de]").click()
        step("idle", "de")  # walked off
        page.shows("idle", "fr")

        monkeypatch.setattr(server, "UNUSED_AFTER_S", 0.5)
        browser.refresh()
        page.shows("idle", "fr")
        assert page.run("document.querySelector('[lang=es]').click(); return document.documentElement.lang") == "es"
        page.shows("idle", "fr")


def test_out_of_service_and_back(browser, screen, gate, broker, monkeypatch):
    page = Page(browser)

    def outage(begin, end):
        page.shows("hold_still")
        begin()
        page.shows("out_of_service")
        assert not page.boxes("#outline") and page.find(".pictogram[data-for=out_of_service]").is_displayed()
        end()
        page.shows("hold_still")

    def retain(topic, payload):
        return lambda: gate.send(topic, payload, retain=True)

    monkeypatch.setattr(display, "SILENT_S", 1000)  # so that each cause has to be noticed for itself
    gate.say("hold_still", **OFF_CENTRE)
    ready, fault = (encode(health().model_copy(update={"state": state})) for state in ("ready", "fault"))
    with contextlib.ExitStack() as running:
        browser.get(url := running.enter_context(screen(port := free_port())))
        outage(retain("status", "offline"), retain("status", "online"))
        outage(retain("status", "stopped"), retain("status", "online"))
        outage(retain("health", fault), retain("health", ready))
        assert set(json.loads(get(url, "/view")[1])) == {"edition", "instruction", "face", "progress"}
        outage(broker.stop, broker.start)
        outage(running.close, lambda: running.enter_context(screen(port)))
        monkeypatch.setattr(display, "SILENT_S", 0.7)
        outage(lambda: gate.say(None), lambda: gate.say("hold_still"))

        running.close()
        running.enter_context(screen(port, language="es"))
        page.shows("hold_still", "es")


def test_the_command_shows_an_operators_own_texts_as_text(browser, open_broker, tmp_path):
    texts = SHIPPED_TEXTS.read_text().replace("[de]", "[de-CH]")
    for word in ("Außer Betrieb", "Deutsch", "Gesichtsprüfung"):
        texts = texts.replace(word, f"{word} {MARKUP}")
    (path := tmp_path / "Texte für Gate 7.txt").write_text(texts, encoding="utf-8-sig", newline="\r\n")
    options = ["--broker", open_broker.url, "--device-id", DEVICE, "--port", "0", "--texts", path]
    with subprocess.Popen([*FACEGATE, "screen", *options, "--language", "de-ch"], stdout=subprocess.PIPE) as command:
        try:
            browser.get(url := re.search(r"http://127\.0\.0\.1:\d+/", command.stdout.readline().decode())[0])
            shown = [Page(browser).find(part).text for part in ("h1", "[aria-pressed=true]")]
            assert get(url, "/view", Host="elsewhere.example")[0] == 421
        finally:
            command.send_signal(signal.SIGTERM)
    assert [*shown, browser.title] == [f"{word} {MARKUP}" for word in ("Außer Betrieb", "Deutsch", "Gesichtsprüfung")]
    assert (browser.find_elements("tag name", "img"), command.returncode) == ([], 0)
