"""Makes a browser show a page as a phone or a printer would."""

import contextlib

PHONE_PX = 360


def on_a_phone(browser):
    size = {"width": PHONE_PX, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    return browser


def width_px(browser):
    """More than the phone's, if the page has to be scrolled sideways."""
    return browser.execute_script("return document.documentElement.scrollWidth")


@contextlib.contextmanager
def as_printed(browser):
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    yield
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
