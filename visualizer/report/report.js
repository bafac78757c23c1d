"use strict";

function sortKey(cell) {
  const value = cell.dataset.value;
  if (value === undefined) return cell.textContent.trim();
  return value === "inf" ? Number.MAX_VALUE : Number(value);
}

function sortBy(heading) {
  const table = heading.closest("table");
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => sortKey(row.cells[heading.cellIndex]));
    if (a === "" || b === "") return (a === "") - (b === ""); // Empty cells stay last.
    const areNumbers = typeof a === "number" && typeof b === "number";
    return direction * (areNumbers ? a - b : String(a).localeCompare(b, "en", { numeric: true }));
  });
  for (const row of rows) table.tBodies[0].append(row);
}

// A row or a chart that has no chain, level or family passes that filter.
function applyFilters() {
  const chosen = [...document.querySelectorAll("#filters select")].filter((select) => select.value);
  for (const item of document.querySelectorAll("tbody tr, .gallery figure")) {
    item.hidden = chosen.some(({ name, value }) => item.dataset[name] && item.dataset[name] !== value);
  }
  for (const sheet of document.querySelectorAll(".sheet")) {
    sheet.hidden = !sheet.querySelector("tbody tr:not([hidden])");
  }
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
document.getElementById("filters").addEventListener("change", applyFilters);
applyFilters();
