// Which rows and charts are shown.

const SCHEMES = new Map(Object.entries(JSON.parse(document.getElementById("schemes").textContent)));
const BY_LABEL = new Map([...SCHEMES].map(([variant, { label }]) => [label, variant]));
const FILTERS = document.getElementById("filters");

// What has no family, status or level passes that filter. Chosen families and schemes add up.
function schemeFilter(chosen) {
  const names = [...chosen.getAll("family"), ...chosen.getAll("scheme")];
  return (variant, { family, status, level } = SCHEMES.get(variant)) =>
    (!family || !names.length || names.includes(family) || names.includes(variant)) &&
    (!status || !chosen.get("status") || status === chosen.get("status")) &&
    (level === "" || level >= Number(chosen.get("level")));
}

function sayWhichFiltersAreOn(passes) {
  const active = [...all("select", FILTERS).filter(({ value }) => value), ...all("input:checked", FILTERS)];
  const matching = [...SCHEMES.keys()].filter((variant) => passes(variant)).length;
  const outcome = matching ? ` ${matching} of ${SCHEMES.size} schemes match.` : " No scheme matches.";
  const line = document.getElementById("filters-on");
  line.hidden = !active.length;
  line.firstChild.textContent =
    `Filters are on. ${active.map(({ dataset, value }) => `${dataset.label}: ${value}`).join("; ")}.${SCHEMES.size ? outcome : ""}`;
}

function applyFilters() {
  const chosen = new FormData(FILTERS);
  const passes = schemeFilter(chosen);
  const isOnChain = ({ dataset: { chain } }) => !chain || !chosen.get("chain") || chain === chosen.get("chain");
  for (const section of all(".sheet, .what-if")) {
    const rows = all(".scroll tbody tr", section);
    for (const row of rows) {
      const { variant, family, level = "" } = row.dataset;
      const facts = SCHEMES.get(variant) ?? { family, level: level && (Number(level) || 0) };
      row.hidden = !isOnChain(row) || !passes(variant, facts);
    }
    const ofSchemes = rows.filter(({ dataset }) => dataset.family || SCHEMES.has(dataset.variant));
    section.hidden = !isOnChain(section) || !rows.some(isOnChain);
    section.querySelector(".no-match").hidden = !ofSchemes.length || ofSchemes.some((row) => !row.hidden);
  }
  for (const figure of all(".gallery figure")) {
    const variants = JSON.parse(figure.dataset.labels).flatMap((label) => BY_LABEL.get(label) ?? []);
    figure.hidden = !isOnChain(figure) || (variants.length > 0 && !variants.some((variant) => passes(variant)));
  }
  sayWhichFiltersAreOn(passes);
}
