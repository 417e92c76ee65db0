"""The page in a real browser."""

import os
import shutil

import pytest

from tests.verify.report.samples import MARKUP, review_full_of
from verify import read_report
from verify.report.documents.folder import write_folder

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
IS_TOO_WIDE = "document.documentElement.scrollWidth > window.innerWidth"
FRACTIONS_ARE_STACKED = """fractions => fractions.length > 0 && fractions.every(fraction => {
    const [above, below] = [...fraction.children].map(part => part.getBoundingClientRect());
    return above.bottom <= below.top + 1;
})"""
WORDS_FIT_THEIR_BOXES = """nodes => nodes.every(node =>
    [...node.querySelectorAll("text")].every(text => {
        const box = text.getBBox();
        return box.x + box.width <= node.querySelector("rect").getBBox().width;
    }))"""


@pytest.fixture(scope="session")
def browser_path():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium or Chrome is on PATH")
    return path


@pytest.mark.slow
def test_the_page_works_offline_and_prints(browser_path, paper_report, tmp_path):
    from playwright.sync_api import sync_playwright

    review = read_report(paper_report / "report.json")
    label = " ".join(MARKUP)
    write_folder(review_full_of(label), tmp_path)
    addresses = [(folder / "report.html").as_uri() for folder in (paper_report, tmp_path)]
    requests, complaints = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path, args=OFFLINE)
        page = browser.new_page(offline=True, viewport={"width": 1200, "height": 900})
        page.set_default_timeout(120_000)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))

        page.goto(addresses[0])
        assert page.locator("header").bounding_box()["height"] < 900
        assert page.locator(".line mfrac").evaluate_all(FRACTIONS_ARE_STACKED)
        assert page.locator(".node").count() == len(review.results)
        assert page.locator(".node").evaluate_all(WORDS_FIT_THEIR_BOXES)
        page.locator(".node", has_text="Theorem 11").click()
        assert "Theorem 20 in the COLT version" in page.locator(":target").inner_text()
        for width in (1200, 390):
            page.set_viewport_size({"width": width, "height": 900})
            for part in (".line .statement", ".proof"):
                assert page.locator(f"{part}:visible").first.bounding_box()["width"] > 0.6 * width
            assert not page.evaluate(IS_TOO_WIDE)

        page.emulate_media(media="print")
        page.set_viewport_size({"width": 680, "height": 900})
        assert not page.evaluate(IS_TOO_WIDE)
        assert page.locator(".line pre").first.is_visible()
        assert not page.locator("nav").is_visible()
        assert page.pdf(format="A4", page_ranges="1").startswith(b"%PDF")

        page.goto(addresses[1])
        assert page.title() == page.locator("h1").inner_text() == f"Review of {label}"
        browser.close()
    assert requests == addresses
    assert complaints == []
