// Sorting, choosing columns, and printing.

const PRINTED_COLUMNS = 6; // Besides the first. More would not fit A4 in type that can be read.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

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

// Of the sorted column, for the rows that pass the filters.
function drawBars(sheet) {
  const heading = sheet.querySelector("th.number[aria-sort]");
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
  const title = cells.length ? [element("b", heading.dataset.heading)] : [];
  sheet.querySelector(".bars").replaceChildren(...title, ...parts);
}

function showColumns(sheet) {
  const chosen = all(".columns input:checked", sheet).map((box) => box.value);
  for (const heading of all("th[data-extra]", sheet)) {
    const isHidden = !chosen.includes(heading.dataset.extra);
    if (heading.hidden === isHidden) continue;
    for (const row of heading.closest("table").rows) row.cells[heading.cellIndex].hidden = isHidden;
  }
}

function toggleAllColumns(form) {
  const boxes = all("input", form);
  const checked = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = checked;
}

// A footnote shows only while its sign does.
function showFootnotes(section) {
  const signs = all("tbody tr:not([hidden]) td[data-mark]:not([hidden])", section).map((cell) => cell.dataset.mark).join("");
  for (const note of all("[data-sign]", section)) note.hidden = !signs.includes(note.dataset.sign);
}

// A wide table is printed in parts, each with the first column. Their headings are plain text,
// since Chromium leaves a button blank in a heading that it repeats on a later page.
function printedParts(table) {
  const [, ...columns] = all("th:not([hidden])", table).map((heading) => heading.cellIndex);
  const parts = [];
  for (let start = 0; start < Math.max(1, columns.length); start += PRINTED_COLUMNS) {
    const [kept, part] = [[0, ...columns.slice(start, start + PRINTED_COLUMNS)], table.cloneNode(true)];
    for (const heading of all("th", part)) heading.textContent = heading.dataset.heading;
    for (const row of part.rows) row.replaceChildren(...kept.map((index) => row.cells[index]));
    parts.push(part);
  }
  return parts;
}

function preparePrint() {
  undoPrint();
  for (const section of all("main > details:not([open])")) section.open = section.dataset.wasClosed = true;
  for (const table of all(".scroll table")) {
    const printed = element("div", "", "printed");
    printed.append(...printedParts(table));
    table.parentElement.before(printed);
  }
}

function undoPrint() {
  for (const printed of all(".printed")) printed.remove();
  for (const section of all("[data-was-closed]")) {
    section.open = false;
    delete section.dataset.wasClosed;
  }
}
