"""What the manual's sentences and tables name exists: links' targets, and elements with their settings."""
import re

import gi
import manual
import pytest

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

each_page = pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.stem)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", manual.prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@each_page
def test_each_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", manual.prose(page)):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


@each_page
def test_no_pipeline_is_in_a_block_that_the_tests_pass_over(page):
    blocks = re.findall(r"^ *```(\w*)\n(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)
    assert {language for language, code in blocks if "gst-launch-1.0" in code} <= {"sh"}


@each_page
def test_each_chain_in_a_sentence_parses(page):
    Gst.init(None)
    for chain in re.findall(r"`(gpu(?!filters)[a-z]+\s[^`]*)`", manual.prose(page)):
        if not re.search(r"=(-?[A-Z]\b|…)", chain):  # Those stand for the reader's own values.
            Gst.parse_launch_full(chain + " ! fakesink", None, Gst.ParseFlags.FATAL_ERRORS)
