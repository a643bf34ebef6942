// The pieces that the page is made of. Text only ever enters as text nodes, never as markup.
"use strict";

// In the order of the numbers in the data: from best to worst.
const VERDICTS = [
  { style: "passed", label: "passed" },
  { style: "skipped", label: "skipped" },
  { style: "known", label: "known to fail" },
  { style: "failed", label: "failed" },
];
const [PASSED, SKIPPED, KNOWN, FAILED] = VERDICTS.keys();
const READING_ORDER = [PASSED, FAILED, SKIPPED, KNOWN];
const TEXT_SHOWN = 20000;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en-US");
const worst = (cases) => cases.reduce((verdict, each) => Math.max(verdict, each.verdict), PASSED);

function duration(seconds) {
  return seconds < 1 ? `${(seconds * 1000).toFixed(1)} ms` : `${seconds.toFixed(2)} s`;
}

function countVerdicts(cases) {
  const counts = VERDICTS.map(() => 0);
  for (const each of cases) counts[each.verdict]++;
  return counts;
}

// The items that share a key, group by group in order of first appearance.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

// Draws items until their cost reaches the budget, and the rest on request, so that the time to
// draw the page does not grow with the number of cases.
function paged(parent, items, draw, budget, costOf = () => 1) {
  let next = 0;
  const more = element("button", { className: "more", onclick: drawPage });
  function drawPage() {
    for (let spent = 0; next < items.length && spent < budget; next++) {
      spent += costOf(items[next]);
      more.before(draw(items[next], next));
    }
    budget *= 2; // So that few clicks reach the end of a long list.
    more.textContent = `Show more (${number(items.length - next)} left)`;
    if (next === items.length) more.remove();
  }
  parent.append(more);
  drawPage();
  return parent;
}

// Laying out megabytes of text would freeze the page.
function longText(text) {
  const block = element("pre", {}, text.slice(0, TEXT_SHOWN));
  if (text.length > TEXT_SHOWN) {
    const label = `Show all ${number(text.length)} characters`;
    block.append(element("button", { onclick: () => block.replaceChildren(text) }, label));
  }
  return block;
}

function replayLine(command) {
  const code = element("code", {}, command);
  const button = element("button", {}, "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(command);
    button.textContent = "Copied";
  };
  // Browsers offer no clipboard to a page served over plain HTTP.
  return element("div", { className: "replay" }, code, navigator.clipboard && button);
}

function caseCard(each, open) {
  const { place, tags, run } = each.origin;
  const { style, label } = VERDICTS[each.verdict];
  const tagText = tags.map((tag) => `[${tag}]`).join("");
  const facts = [label, place, duration(each.seconds), tagText, run.device, `seed ${run.seed}`];
  return element(
    "details",
    { className: `card case ${style}`, open },
    element("summary", {}, element("code", {}, each.name)),
    element("p", { className: "faint" }, facts.filter(Boolean).join(" · ")),
    each.message && longText(each.message),
    each.notes.length && longText(each.notes.join("\n")),
    each.replay && replayLine(each.replay),
  );
}

function showDetails(cases) {
  const dialog = byId("details");
  const cards = paged(element("div"), cases, (each) => caseCard(each, true), 10);
  dialog.firstChild.replaceWith(cards);
  dialog.showModal();
}

function listTable(headings, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody");
  for (const cells of rows) body.append(line("td", cells));
  const head = element("thead", {}, line("th", headings));
  return element("div", { className: "card" }, element("table", { className: "list" }, head, body));
}
