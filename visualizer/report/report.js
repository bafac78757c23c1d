"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const SCHEMES = new Map(Object.entries(JSON.parse(document.getElementById("schemes").textContent)));
const BY_LABEL = new Map([...SCHEMES.values()].map((scheme) => [scheme.label, scheme]));

async function unpack(text, type) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return URL.createObjectURL(new Blob([await new Response(stream).blob()], { type }));
}

async function download(button) {
  const packed = button.dataset.packed || button.closest("figure").querySelector("img").dataset.packed;
  const href = await unpack(packed, "application/octet-stream");
  Object.assign(document.createElement("a"), { href, download: button.dataset.file }).click();
}

function sortKey(cell) {
  const value = cell.dataset.value;
  if (value === undefined) return cell.textContent.trim();
  return value === "inf" ? Number.MAX_VALUE : Number(value);
}

// The first click puts the best on top.
function sortBy(heading) {
  const table = heading.closest("table");
  const present = heading.getAttribute("aria-sort");
  const descends = present ? present === "ascending" : heading.dataset.better === "more";
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => sortKey(row.cells[heading.cellIndex]));
    if (a === "" || b === "") return (a === "") - (b === ""); // Empty cells stay last.
    const areNumbers = typeof a === "number" && typeof b === "number";
    return (descends ? -1 : 1) * (areNumbers ? a - b : String(a).localeCompare(b, "en", { numeric: true }));
  });
  table.tBodies[0].append(...rows);
  drawBars(table.closest(".sheet"));
}

function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

// Of the rows that pass the filters: the sorted column, or else the first in which more is better.
function drawBars(sheet) {
  const heading = sheet.querySelector("th.number[aria-sort]") ?? sheet.querySelector("th[data-better=more]");
  const cells = all("tbody tr:not([hidden])", sheet)
    .map((row) => row.cells[heading?.cellIndex])
    .filter((cell) => Number.isFinite(Number(cell?.dataset.value)));
  const longest = Math.max(...cells.map(sortKey));
  const parts = cells.flatMap((cell) => {
    const bar = element("span", "", "bar");
    const value = element("span", cell.textContent);
    bar.style.width = `${(75 * sortKey(cell)) / longest}%`;
    value.prepend(bar);
    return [element("span", cell.parentElement.cells[0].textContent), value];
  });
  const title = cells.length ? [element("b", heading.querySelector("button").textContent)] : [];
  sheet.querySelector(".bars").replaceChildren(...title, ...parts);
}

// What has no chain, family, status or level passes that filter.
function applyFilters() {
  const chosen = new FormData(document.getElementById("filters"));
  const isChosen = (name, value) => !value || !chosen.get(name) || chosen.getAll(name).includes(value);
  const passes = ({ family, status, level }) =>
    isChosen("family", family) && isChosen("status", status) && (level === "" || level >= Number(chosen.get("level")));
  for (const row of all("tbody tr")) {
    const { chain, variant, family, level = "" } = row.dataset;
    row.hidden = !isChosen("chain", chain) || !passes(SCHEMES.get(variant) ?? { family, level: level && (Number(level) || 0) });
  }
  for (const figure of all(".gallery figure")) {
    const shown = JSON.parse(figure.dataset.labels).flatMap((label) => BY_LABEL.get(label) ?? []);
    figure.hidden = !isChosen("chain", figure.dataset.chain) || (shown.length > 0 && !shown.some(passes));
  }
  for (const form of all(".what-if")) form.hidden = !isChosen("chain", form.dataset.chain);
  for (const sheet of all(".sheet")) {
    sheet.hidden = !sheet.querySelector("tbody tr:not([hidden])");
    drawBars(sheet);
  }
}

function showWhatIf(form) {
  const point = all("select", form).reduce((at, select) => at * select.length + select.selectedIndex, 0);
  const rows = all("tbody tr", form).map((row) => [row, JSON.parse(row.dataset.cells)[point]]);
  const longest = Math.max(1, ...rows.map(([, [share]]) => share));
  for (const [row, [share, ...texts]] of rows) {
    row.querySelector(".bar").style.width = `${(100 * share) / longest}%`;
    texts.forEach((text, index) => (row.cells[index + 1].textContent = text));
  }
}

// The address holds each choice that differs from the page's own.
function saveChoices() {
  const changed = all("select").filter((select) => select.selectedIndex !== Math.max(0, [...select].findIndex((o) => o.defaultSelected)));
  const pairs = [...changed, ...all("input:checked")].map(({ name, value }) => [name, value]);
  history.replaceState(null, "", `${location.pathname}${pairs.length ? "#" : ""}${new URLSearchParams(pairs)}`);
}

function restoreChoices() {
  if (!location.hash.includes("=")) return;
  const saved = new URLSearchParams(location.hash.slice(1));
  for (const form of document.forms) form.reset();
  for (const select of all("select")) {
    if ([...select].some(({ value }) => value === saved.get(select.name))) select.value = saved.get(select.name);
  }
  for (const box of all("input")) box.checked = saved.getAll(box.name).includes(box.value);
}

function redraw() {
  applyFilters();
  all(".what-if").forEach(showWhatIf);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const heading = event.target.closest(".sheet th");
  if (link) {
    event.preventDefault(); // Following it would take the choices out of the address.
    document.getElementById(link.getAttribute("href").slice(1)).scrollIntoView();
  } else if (heading) sortBy(heading);
  else if (event.target.matches(".download")) download(event.target);
});
document.addEventListener("change", () => {
  saveChoices();
  redraw();
});
for (const name of ["pageshow", "hashchange"]) {
  addEventListener(name, () => {
    restoreChoices();
    redraw();
  });
}
addEventListener("beforeprint", () => all("main > details").forEach((section) => (section.open = true)));
all("img[data-packed]").forEach(async (image) => (image.src = await unpack(image.dataset.packed, "image/svg+xml")));
