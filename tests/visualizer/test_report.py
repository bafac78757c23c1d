"""report.html in a real browser."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import pqcinblock
from pqcinblock.visualizer.report.contents import findings_of
from pqcinblock.visualizer.wording import number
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

    def open_it(folder, width=1366, **options):
        page, address = (
            browser.new_page(viewport={"width": width, "height": 768}, **options),
            (folder / "report.html").as_uri(),
        )
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "request",
            lambda r: (
                r.url == address or r.url.startswith(("data:", "blob:")) or problems.append(r.url)
            ),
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
    for part in ("#findings p >> nth=0", "#headline"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] < 768
    page.wait_for_function("() => [...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator(".sheet").first.get_attribute("data-sheet") == "bitcoin-mainnet"
    assert "This is a --quick run" in page.inner_text("main")
    assert (study[0] / "report.html").stat().st_size < 2.5e6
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
    page.click("#filters summary")
    page.check("[name=family][value=falcon]")
    assert column(page, "bitcoin-mainnet", 1) == ["today", "Falcon-512"]
    page.select_option("[name=chain]", "ethereum")
    assert column(page, "bitcoin-mainnet", 1) == []
    assert page.locator(".gallery figure[data-chain=bitcoin]:visible").count() == 0
    assert page.locator(".gallery figure[data-chain=ethereum]:visible").count() > 5


def test_the_best_comes_first_and_each_heading_is_defined(study, open_report):
    page = open_report(study[0])
    heading = page.locator("[data-sheet=ethereum-mainnet] th", has_text="Capacity kept")
    heading.locator("button").click()
    assert column(page, "ethereum-mainnet", 1)[-2:] == ["Falcon-512", "ML-DSA-44"]
    link = page.locator("[data-sheet=ethereum-mainnet] th", has_text="Late votes").locator("a")
    assert "rests on the values under slot" in page.inner_text(f"{link.get_attribute('href')} + dd")
    assert "60,000,000 EIP-7935" in page.text_content(
        "dt:text-is('block.gas_limit') >> nth=-1 >> + dd"
    )


def test_the_filters_reach_the_bars_and_survive_going_back(study, open_report):
    page = open_report(study[0])
    page.select_option("[name=status]", "standardised")
    page.select_option("[name=level]", "2")
    page.goto("about:blank")
    page.go_back()
    assert column(page, "bitcoin-mainnet", 1) == ["today", "ML-DSA-44"]
    assert page.locator("[data-sheet=bitcoin-mainnet] .bars .bar").count() == 2


def test_a_lone_file_has_its_downloads(study, open_report, tmp_path):
    shutil.copy(study[0] / "report.html", tmp_path)
    page = open_report(tmp_path)

    def downloaded(name):
        with page.expect_download() as waiting:
            page.click(f"[data-file='{name}']")
        return waiting.value.path()

    table = pd.read_csv(downloaded("bitcoin-mainnet.csv")).set_index("Variant")
    assert table.loc["ML-DSA-44", "Capacity kept (%)"] == pytest.approx(12.55, abs=0.01)
    numbers = study[0] / "benchmark/graphs/operations-level-1.csv"
    assert downloaded(numbers.name).read_bytes() == numbers.read_bytes()
    assert downloaded("operations-level-1.svg").read_text().rstrip().endswith("</svg>")
    assert "\n" not in page.inner_text("[data-sheet=bitcoin-mainnet] tbody tr >> nth=-1").strip()


def test_print_has_every_column_and_dark_mode_is_followed(study, open_report):
    page = open_report(study[0], 718, color_scheme="dark")  # A4 upright, less its margins.
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 24, 30)"
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("main > details:not([open])").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 718
    assert page.locator("#filters").is_hidden()


def test_what_if_gives_the_figures_of_a_sweep(study, open_report):
    page = open_report(study[0])
    page.select_option("[name='bitcoin.block.witness_discount']", label="4 (16 in all)")
    page.select_option("[name='bitcoin.adoption']", label="0.5")
    page.select_option("[name='bitcoin.spend.sharing']", label="same-key")
    vary = {"block.witness_discount": [4], "adoption": [0.5], "spend.sharing": ["same-key"]}
    swept = pqcinblock.sweep(study[0], vary, model=1, sign="mldsa", runs_simulator=1, set=SMALL)
    means = swept.query("variant != 'today'").set_index("metric")["mean"]
    cells = page.locator(
        ".what-if[data-chain=bitcoin] [data-variant=ML-DSA-44] td"
    ).all_inner_texts()
    assert [cells[1], cells[4]] == [
        number(means["capacity_tx_per_s"]),
        number(means["full_block_bytes"] / 1e6),
    ]


def test_the_page_names_no_folder(hostile):
    assert str(hostile[0].parent) not in (hostile[0] / "report.html").read_text()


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
        "ML-DSA-44 ahead of Falcon-512, yet they keep 12.5 % and 26.2 % on Bitcoin"
        in findings_of(results)[-1]
    )
