// The top of the page: what to change, the commands that do it, and what blocks a change.
/* global report, page, pick, make, explained, commandBox, folded, keyTo, labelOf, linkTo */
/* exported textIn, actionCard, applyCommands, showAdvice, showCauses */

const MOST_CARDS = 5;
const MOST_NAMES = 12;

/** @type {(listing: Listing, row: Row, title: string) => string} */
const textIn = (listing, row, title) => row.cells[listing.columns.findIndex((column) => column.title === title)];

/** @type {(entries: number[]) => HTMLElement} */
function namesOf(entries) {
  /** @type {(some: number[]) => Content[]} */
  const links = (some) => some.flatMap((entry, i) => [i ? ", " : "", linkTo(entry)]);
  const shown = entries.length > MOST_NAMES * 1.5 ? MOST_NAMES : entries.length;
  const rest = entries.slice(shown);
  return make("div", "", [...links(entries.slice(0, shown)), ...(rest.length
    ? [make("details", "", [make("summary", "", `and ${rest.length} more`), ...links(rest)])] : [])]);
}

/** @type {<T>(items: T[], keyOf: (item: T) => unknown) => T[][]} */
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    groups.set(key, groups.get(key) ?? []).get(key).push(item);
  }
  return [...groups.values()];
}

/** @type {(target: string) => boolean} */
const isChange = (target) => target !== "-" && target !== "no change";

/** @type {(action: Action) => HTMLElement} */
function actionCard({ words: [now, target, , next], isBlocked, isSafe, entries }) {
  const assets = entries.length === 1 && report.entries[entries[0]].assetAdvice;
  return make("div", isBlocked ? "card blocks" : "card", [
    namesOf(entries),
    make("p", "", [...(isChange(target) ? [...explained(now), " \u2192 ", ...explained(target), ". "] : []),
      make("span", isBlocked ? "bad" : isSafe ? "good" : "", `${next}.`)]),
    ...(assets ? [make("p", "quiet", `${assets}.`)] : []),
  ]);
}

/** @type {(advice: Appliable) => HTMLElement[]} */
function applyCommands({ apply, hasSafeChange, hasPoolSizes, example }) {
  if (hasSafeChange) {
    return [commandBox("See what the safe changes would write:", apply),
      commandBox("Make them. It prints the command that undoes them:", `${apply} --write`)];
  }
  return [
    ...(example ? [commandBox(`No change is known to be safe yet. See what changing ${labelOf(example.entry)} anyway would write:`,
      apply + example.only)] : []),
    ...(hasPoolSizes ? [commandBox("Write the sizes of the plain pools:", `${apply} --write`)] : []),
  ];
}

/** @type {() => HTMLElement[]} */
function nextCommands() {
  const commands = applyCommands(page);
  if (page.verify && page.causes.length) {
    commands.push(commandBox("List the faults in the code, and check your fixes:", page.verify));
  }
  if (!report.entries.length && !report.plan) {
    commands.push(commandBox("Look at every prefab:", `${page.advise} --all`));
  } else if (!report.plan) {
    commands.push(commandBox("Record a run of the game as run.json, with weir's Unity package. Then get measured advice:",
      `${page.advise} --trace run.json`));
  } else if (page.example && !page.hasSafeChange && !report.traces.some((trace) => trace.watchedLeaks)) {
    const budget = report.plan.budgetBytes === null ? "" : ` --budget ${report.plan.budgetBytes}`;
    commands.push(commandBox("Record a rehearsal, which destroys all that is handed back, as rehearsal.json. Then see what is safe:",
      `${page.advise}${budget} --trace rehearsal.json`));
  }
  const where = `Run these in the folder where weir advise ran${page.saveAs && `, with this page saved there as ${page.saveAs}`}.`;
  return commands.length ? [...commands, make("p", "quiet", where)] : [];
}

function showAdvice() {
  const cards = page.actions.map(actionCard);
  const policies = page.actions.flatMap(({ words: [now, target] }) => (isChange(target) ? [now, target] : []));
  const count = page.prefabs.rows.length ? [page.prefabs.footer.replace(/\. .*/, ".")] : [];
  const [lead, ...remarks] = [...(report.plan?.summary ?? []), ...count, page.remark].filter(Boolean);
  const hasPools = Boolean(page.pools?.rows.length);
  const pools = hasPools ? [make("p", "", "The sizes for plain pools are at the end of this page.")] : [];
  pick("#advice").append(
    make("p", "lead", lead ?? (hasPools ? "The traces have only plain pools."
      : "The traces have no source and no pool. Record a run that opens some screens, or uses a pool.")),
    make("div", "pair", [
      make("div", "", [...folded(cards, MOST_CARDS), keyTo(policies)]),
      make("div", "", nextCommands()),
    ].filter((half) => half.textContent)),
    ...remarks.map((remark) => make("p", "", remark)), ...pools);
}

// Lines that block the same candidates share a card.
function showCauses() {
  const cards = grouped(page.causes, (cause) => cause.entries).map((causes) => make("div", "card blocks", [
    ...folded(causes.map(({ rule, path, line, message, entries }) => make("div", "", [
      make("p", "", [make("strong", "bad", rule), ` at ${path}:${line} blocks ${entries.length} of the candidates.`]),
      make("p", "quiet", message),
    ])), 2),
    namesOf(causes[0].entries),
  ]));
  pick("#causes").hidden = !cards.length;
  pick("#causes").append(make("div", "", folded(cards, 3)));
}
