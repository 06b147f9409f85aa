"""Reads a referee's metrics port."""

import time
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families

from tests.harness.waiting import PATIENCE, wait_for


def get(url):
    """The status and the text."""
    try:
        with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()


def wait_for_scrape(condition, what):
    """As `wait_for`, but it asks less often, since each answer takes real work at both ends."""
    return wait_for(lambda: condition() or time.sleep(0.5), what)


class Scrape:
    """`scrape("cardref_bot_faults_total", bot="ada")` adds up the samples with those labels."""

    def __init__(self, url):
        status, self.text = get(url)
        assert status == 200, self.text
        self.families = list(text_string_to_metric_families(self.text))

    def __call__(self, name, **labels):
        samples = (sample for family in self.families for sample in family.samples)
        return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())
