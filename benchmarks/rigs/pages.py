"""Reads the dashboard as a browser or Prometheus would."""

import contextlib
import http.client
from urllib.parse import urlsplit

from prometheus_client.parser import text_string_to_metric_families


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
