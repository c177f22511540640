// Lets the reader pick a budget. weir has worked out the advice for each; nothing is estimated here.
/* global page, pick, make, size, sizePower, commandBox, folded, address, navigate, drawCurve, actionCard, applyCommands */
/* exported showBudget */

const amounts = page.budgets.map((each) => each.plan.budgetBytes);
const unitBytes = 1024 ** sizePower(Math.max(...amounts, 0) / 2);
const unitName = size(unitBytes).split(" ")[1];

/** @type {(bytes: number) => void} */
const pickBudget = (bytes) => navigate({ budget: String(bytes) }, "budget");

/**
 * Says how the budget that is shown stands to the one that was asked for.
 * @type {(asked: number, index: number) => HTMLElement[]}
 */
function nearnessOf(asked, index) {
  const shown = amounts[index];
  if (asked < shown) {
    return [make("p", "bad", `No policies keep as little as ${size(asked)}. This is the least that they can.`)];
  }
  if (page.hasEveryStep) {
    const end = index + 1 < amounts.length ? `to just under ${size(amounts[index + 1])}` : "up";
    return [make("p", "quiet", `Every budget from ${size(shown)} ${end} gets this advice.`)];
  }
  return asked === shown ? [] : [commandBox(
    `This page has no advice for ${size(asked)}, so it shows the nearest budget below. To get it:`,
    `${page.advise} --budget ${asked}`)];
}

/** @type {(plan: Plan) => void} */
function showBudget(plan) {
  const typed = address().get("budget") ?? "";
  const isPicked = /^\d{1,15}$/.test(typed);
  const asked = isPicked ? Number(typed) : plan.budgetBytes ?? plan.runtimeBudgetBytes ?? plan.advice.retainedBytes;
  const index = Math.max(amounts.filter((amount) => amount <= asked).length - 1, 0);
  const budget = page.budgets[index];
  const cards = budget.actions.map(actionCard);
  drawCurve(plan, isPicked ? budget : null, pickBudget);
  pick("#step").value = String(index);
  pick("#step").setAttribute("aria-valuetext", size(amounts[index]));
  if (Math.round(pick("#amount").valueAsNumber * unitBytes) !== asked) {
    pick("#amount").value = String(Number((asked / unitBytes).toPrecision(4)));
  }
  pick("#cost").replaceChildren(make("strong", "picked", `${size(amounts[index])}: `), `${budget.cost}.`);
  pick("#picked").replaceChildren(...isPicked ? [
    ...nearnessOf(asked, index),
    make("p", "", budget.summary[0]),
    ...folded(cards, 3),
    ...(budget.summary.length > 1 ? [make("details", "", [make("summary", "", "More about this budget"),
      ...budget.summary.slice(1).map((sentence) => make("p", "", sentence))])] : []),
    ...applyCommands(budget),
    make("p", "quiet", "The rest of the page still shows the advice at its top."),
  ] : [make("p", "quiet",
    "Move the slider, type a size or click the chart. You get that budget's cost, the sources that change, and how to apply it.")]);
}

pick("#unit").textContent = unitName;
pick("#step").max = String(amounts.length - 1);
pick("#step").oninput = () => pickBudget(amounts[pick("#step").valueAsNumber]);
pick("#amount").oninput = () => {
  const bytes = Math.round(pick("#amount").valueAsNumber * unitBytes);
  if (bytes >= 0 && bytes < 1e15) {
    pickBudget(bytes);
  }
};
pick("#budgets figcaption").textContent = page.hasEveryStep
  ? "The line is what weir advise --budget gives. It falls in steps, since an instance is kept whole or not at all."
  : "Each dot is what weir advise --budget gives. A budget between two dots can take the advice of the one to its left.";
