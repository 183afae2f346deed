"""Reads the dashboard as a browser or Prometheus would."""

import contextlib
import http.client
import os
import shutil
from urllib.parse import urlsplit

from prometheus_client.parser import text_string_to_metric_families
from selenium import webdriver


def chromium(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = ["background-networking", "component-update", "sync", "gpu", "quic", "dev-shm-usage"]
    flags = ["--headless", "--no-first-run", f"--user-data-dir={folder}", *(f"--disable-{x}" for x in quiet)]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", *["--no-sandbox"] * (not os.geteuid())]
    for flag in flags:
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def get(url, path, **headers):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def metric(url, name, **labels):
    samples = [
        sample for family in text_string_to_metric_families(get(url, "/metrics")[1]) for sample in family.samples
    ]
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())
