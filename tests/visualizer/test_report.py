"""report.html in a real browser."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import pqcinblock
from pqcinblock.visualizer.report.contents import findings_of
from support import SMALL


@pytest.fixture(scope="module")
def browser():
    if not (
        path := shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    ):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture
def open_report(browser):
    """Opens a report, and afterwards checks that it neither complained nor fetched anything."""
    problems = []

    def open_it(folder, width=1366):
        page, address = (
            browser.new_page(viewport={"width": width, "height": 768}),
            (folder / "report.html").as_uri(),
        )
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "request",
            lambda r: r.url == address or r.url.startswith("data:") or problems.append(r.url),
        )
        page.goto(address)
        return page

    yield open_it
    assert problems == []


def column(page, sheet, index):
    cells = page.locator(f"[data-sheet={sheet}] tbody tr:visible td:nth-child({index})")
    return [text.split("\n")[0] for text in cells.all_inner_texts()]


def test_the_first_screen_has_the_finding_and_a_chart(study, open_report):
    page = open_report(study[0])
    assert "On Bitcoin, Falcon-512" in page.inner_text("#findings")
    for part in ("#findings", "#headline"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] < 768
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.inner_text("pre").startswith("pqcinblock --sign secp256k1 mldsa falcon --levels 1")
    assert "standardised" in column(page, "bitcoin-mainnet", 2)


def test_sorting_is_by_number(study, open_report):
    page = open_report(study[0])
    heading = page.locator("[data-sheet=benchmark] th").last
    heading.click()
    assert column(page, "benchmark", 1)[-2:] == ["Falcon-512", "ML-DSA-44"]
    heading.click()
    assert column(page, "benchmark", 1)[:2] == ["ML-DSA-44", "Falcon-512"]


def test_filters(study, open_report):
    page = open_report(study[0])
    page.select_option("[name=family]", "falcon")
    assert column(page, "bitcoin-mainnet", 1) == ["today", "Falcon-512"]
    page.select_option("[name=chain]", "ethereum")
    assert column(page, "bitcoin-mainnet", 1) == []
    assert page.locator(".gallery figure[data-chain=bitcoin]:visible").count() == 0
    assert page.locator(".gallery figure[data-chain=ethereum]:visible").count() > 5


def test_a_phone_needs_no_sideways_scrolling(study, open_report):
    assert open_report(study[0], 375).evaluate("document.documentElement.scrollWidth") == 375


def test_names_stay_text(hostile, open_report):
    page = open_report(hostile[0])
    assert set(column(page, "bitcoin-mainnet", 1)) == {"today", *hostile[1]}
    assert page.evaluate("window.hacked") is None
    assert "and 2 more each keep" in page.inner_text("#findings")


def test_the_finding_says_where_the_two_models_disagree():
    times = pd.DataFrame({"variant": ["ML-DSA-44", "Falcon-512"], "mean_verify": [0.02, 0.05]})
    times.to_csv("times.csv")
    results = pqcinblock.run(
        input_file="times.csv", model=1, runs_simulator=4, set=SMALL | {"blocks": 40}
    )
    assert (
        "ML-DSA-44 ahead of Falcon-512, yet they keep 12.0 % and 25.2 % on Bitcoin"
        in findings_of(results)[-1]
    )
