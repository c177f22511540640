// The report's types, and what every part of the page is built from. The scripts are joined into
// one, this first. Text goes in only as text nodes, so no name can become markup.
/* exported report, page, pick, make, breakable, size, sizePower, time, figures, explained, commandBox, folded, keyTo, cellOf, tableOf, fitTables */
"use strict";

/**
 * @typedef {{retainedBytes: number, rebuildMs: number, rebuilds: number}} Outcome
 * @typedef {Outcome & {timeline: number[]}} Scenario
 * @typedef {{rule: string, path: string, line: number, message: string}} Finding
 * @typedef {{curve: (Outcome & {keep: number})[], ownedChildren: {name: string, most: number}[]}} Measured
 * @typedef {{sourceName: string, prefabPath: string, prefabGuid: string, migrationStatus: string,
 *     classification: string, policyConfidence: number, safetyConfidence: number, reasons: string[],
 *     warnings: string[], referenceLocations: string[], usedBy: string[], findings: Finding[],
 *     supportingFindings: Finding[], inspectedScripts: string[], supportingComponentScripts: string[],
 *     signalEvidence: {signalType: string, scriptPath: string, lines: number[]}[],
 *     assetAdvice: ?string, unsizedAssets: {path: string, reason: string}[],
 *     largestAssets: {path: string, bytes: number, importedAs: string}[],
 *     keptLoadedBy: {kind: string, path: string, line: number, field: string}[],
 *     measured: ?Measured}} Entry
 * @typedef {{summary: string[], seconds: number, budgetBytes: ?number, runtimeBudgetBytes: ?number,
 *     today: Scenario, advice: Scenario, sizeRule: ?Scenario}} Plan
 * @typedef {{title: string, isAmount: boolean, meaning: string}} Column
 * @typedef {{cells: string[], amounts: number[], entry: number, callsForAction: boolean,
 *     isMinor: boolean, isBlocked: boolean, only: string}} Row
 * @typedef {{columns: Column[], rows: Row[], footer: string}} Listing
 * @typedef {Finding & {entries: number[]}} Cause
 * @typedef {{words: string[], isBlocked: boolean, isSafe: boolean, entries: number[]}} Action
 * @typedef {{actions: Action[], apply: string, hasSafeChange: boolean, hasPoolSizes: boolean,
 *     example: ?{entry: number, only: string}}} Appliable
 * @typedef {Appliable & {plan: {budgetBytes: number}, rebuildMs: number, cost: string,
 *     summary: string[]}} Budget
 * @typedef {Appliable & {title: string, remark: string, saveAs: string, advise: string, verify: string,
 *     prefabs: Listing, sources?: Listing, scenarios?: Listing, strategies?: Listing, pools?: Listing,
 *     causes: Cause[], footnotes: string[], terms: Record<string, string>, budgets: Budget[],
 *     hasEveryStep: boolean}} Page
 * @typedef {{timestamp: string, entries: Entry[], plan: ?Plan, errors: string[], warnings: string[],
 *     traces: {path: string, watchedLeaks: boolean}[], runtimeSnapshots: {sourcePath: string}[],
 *     page: Page}} Advice
 * @typedef {Node|string} Content
 */

/** @type {(selector: string) => HTMLInputElement} */
const pick = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));

/** @type {Advice} */
const report = JSON.parse(pick("#report").textContent || "");
const page = report.page;
const meanings = new Map(Object.entries(page.terms));

/**
 * Lets a line end after each match of `pattern`.
 * @type {(text: string, pattern: RegExp) => Content[]}
 */
const breakable = (text, pattern) =>
  text.replace(pattern, "$&\0").split("\0").flatMap((part, i) => (i ? [document.createElement("wbr"), part] : [part]));

/** @type {(tag: string, className: string, children?: Content|Content[]) => HTMLElement} */
function make(tag, className, children = []) {
  const element = document.createElement(tag);
  element.className = className;
  [children].flat().forEach((child) => element.append(...(typeof child === "string" ? breakable(child, /\//g) : [child])));
  return element;
}

/** @type {(value: number) => string} */
const figures = (value) => value.toFixed(!value || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);

/** @type {(bytes: number) => number} */
const sizePower = (bytes) => Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);

/** @type {(bytes: number) => string} */
const size = (bytes) => bytes < 1024 ? `${Math.round(bytes)} B`
  : `${figures(bytes / 1024 ** sizePower(bytes))} ${["KiB", "MiB", "GiB", "TiB"][sizePower(bytes) - 1]}`;

/** @type {(ms: number) => string} */
const time = (ms) =>
  ms >= 10000 ? `${figures(ms / 1000)} s` : ms >= 0.1 || !ms ? `${figures(ms)} ms` : `${figures(ms * 1000)} us`;

/**
 * The word of ours in a cell such as "KeepN(3)" or "Pooled (ObjectPool)".
 * @type {(text: string) => string}
 */
const termIn = (text) => text.replace(/ ?\(.*/s, "");

/** @type {(text: string, shown?: Content[]) => Content[]} */
function explained(text, shown = [text]) {
  const meaning = meanings.get(termIn(text));
  return meaning ? [Object.assign(make("abbr", "", shown), { title: meaning })] : shown;
}

/**
 * Spells out the columns, and those of `texts` that are words of ours.
 * @type {(texts: string[], columns?: Column[]) => HTMLElement}
 */
function keyTo(texts, columns = []) {
  const pairs = [...columns.map((column) => [column.title, column.meaning]),
    ...[...new Set(texts.map(termIn))].map((term) => [term, meanings.get(term) ?? ""])];
  return make("dl", "", pairs.filter(([, meaning]) => meaning).map(([term, meaning]) =>
    make("div", "", [make("dt", "", `${term}: `), make("dd", "", meaning)])));
}

/** @type {(purpose: string, line: string) => HTMLElement} */
function commandBox(purpose, line) {
  const code = make("code", "", line.split(/(--?[a-z-]+(?= |$))/).map((part, i) => (i % 2 ? make("span", "", part) : part)));
  const button = make("button", "control", "Copy");
  button.onclick = async () => {
    getSelection()?.selectAllChildren(code);
    // A page that is served without TLS has no clipboard.
    const copied = await navigator.clipboard?.writeText(line).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected";
  };
  button.onblur = () => (button.textContent = "Copy");
  return make("div", "", [make("p", "", purpose), make("div", "command", [code, button])]);
}

/** @type {(items: HTMLElement[], most: number) => HTMLElement[]} */
const folded = (items, most) => items.length <= most + 1 ? items
  : [...items.slice(0, most), make("details", "", [make("summary", "", `${items.length - most} more`), ...items.slice(most)])];

/** @type {(tag: string, column: Column, content: Content[]) => HTMLElement} */
function cellOf(tag, column, content) {
  const cell = make(tag, column.isAmount ? "amount" : column.title === "Next" ? "sentence" : "", content);
  cell.dataset.title = column.title;
  cell.title = tag === "th" ? column.meaning : "";
  return cell;
}

/** @type {(columns: Column[], rows: Content[][][]) => HTMLElement} */
const tableOf = (columns, rows) => make("table", "", [
  make("thead", "", make("tr", "", columns.map((column) => cellOf("th", column, [column.title])))),
  ...rows.map((cells) => make("tbody", "", make("tr", "", cells.map((cell, i) => cellOf("td", columns[i], cell))))),
]);

// Stacks each table whose columns do not fit side by side. Measuring can shorten the page for a
// moment, which would lose the reader's place.
function fitTables() {
  const place = scrollY;
  for (const table of Array.from(document.querySelectorAll("table"))) {
    table.classList.remove("stacked");
    const room = table.parentElement?.clientWidth ?? 0;
    table.classList.toggle("stacked", table.offsetWidth > room);
  }
  scrollTo(scrollX, place);
}
