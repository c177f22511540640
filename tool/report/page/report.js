// Puts the page together, and draws it again when its address or its width changes.
/* global report, page, pick, make, keyTo, tableOf, fitTables, drawTimeline, showAdvice, showCauses, showBudget, showCandidates, revealOpened */

/** @type {(selector: string, listing?: Listing) => void} */
function showListing(selector, listing) {
  const rows = listing?.rows ?? [];
  pick(selector).hidden = !rows.length;
  if (listing) {
    pick(selector).append(tableOf(listing.columns, rows.map((row) => row.cells.map((cell) => [cell]))),
      keyTo(listing === page.scenarios ? rows.map((row) => row.cells[0]) : [], listing.columns));
  }
}

function showProblems() {
  const lists = Object.entries({ "Could not be read": report.errors, "Warnings": report.warnings });
  const count = report.errors.length + report.warnings.length;
  pick("#problems").hidden = !count;
  pick("#problems").append(make("details", "", [
    make("summary", "", make("strong", "", `${count} problem${count === 1 ? "" : "s"} with the input`)),
    ...lists.flatMap(([heading, lines]) =>
      lines.length ? [make("h3", "", heading), make("ul", "", lines.map((line) => make("li", "", line)))] : []),
  ]));
}

function update() {
  if (report.plan && page.budgets.length) {
    showBudget(report.plan);
    drawTimeline(report.plan);
  }
  showCandidates();
  fitTables();
}

document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
pick("#theme").onclick = () => document.documentElement.classList.toggle("dark");
document.title = `${page.title}: what to keep in memory`;
pick("#name").textContent = page.title;
pick("#inputs").textContent = ["What to keep in memory, by weir advise",
  new Date(report.timestamp).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" }),
  ...(page.verify ? report.traces.map((trace) => trace.path) : []),
  ...report.runtimeSnapshots.map((snapshot) => snapshot.sourcePath)].join(" \u00B7 ");
pick("#budgets").hidden = pick("#outcomes").hidden = !page.budgets.length;
showAdvice();
showCauses();
showListing("#scenarios", page.scenarios);
showListing("#strategies", page.strategies);
showListing("#pools", page.pools);
showProblems();
update();
revealOpened();
addEventListener("address", update);
addEventListener("reveal", revealOpened);

// A phone's keyboard and toolbars change only the height.
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (drawnWidth !== innerWidth) {
    drawnWidth = innerWidth;
    update();
  }
});
