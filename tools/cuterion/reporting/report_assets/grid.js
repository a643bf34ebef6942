// The type × parameter grid of a test. A wide grid is cut into panels by its leading parameters.

const PANEL_COLUMNS = 24;
const PANEL_ROWS = 64;
const CELLS_PER_TEST = 1500;
const CELLS_PER_PAGE = 5000;
// What a table or a card costs to draw beside its cells, counted in cells.
const FRAME_COST = 30;

const collator = new Intl.Collator("en", { numeric: true });
const axisName = (pair) => pair.slice(0, Math.max(pair.indexOf("="), 0));
const axisValue = (pair) => pair.slice(pair.indexOf("=") + 1);

// Splits "suite/test,T=int,block=17" into the case's row ("T=int") and column ("block=17").
function placeInGrid(each) {
  const [test, ...pairs] = each.name.split(",");
  if (!pairs.length) {
    // Tests without axes share one grid for their suite, a row each.
    const slash = test.indexOf("/");
    return { test: test.slice(0, slash + 1), row: `test=${test.slice(slash + 1)}`, column: "" };
  }
  const types = [];
  const parameters = [];
  for (const pair of pairs) (/^[^=]*[A-Z]/.test(pair) ? types : parameters).push(pair);
  return { test, row: types.join(), column: parameters.join() };
}

// Shards deliver cases in any order, so the order comes from the values alone.
function comparePairs(left, right) {
  for (let axis = 0; axis < Math.min(left.length, right.length); axis++) {
    const [a, b] = [left[axis], right[axis]];
    if (a !== b) return axisValue(a) - axisValue(b) || collator.compare(a, b);
  }
  return left.length - right.length;
}

// The rows or the columns that the cases fall into, in order.
function lines(cases, side) {
  return groupBy(cases, (each) => each.place[side])
    .map((group) => {
      const key = group[0].place[side];
      return { key, pairs: key ? key.split(",") : [], cases: group };
    })
    .sort((a, b) => comparePairs(a.pairs, b.pairs));
}

function chunks(items, size) {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}

// `depth` is the number of leading parameters that these columns share.
function cutIntoPanels(columns, depth) {
  if (columns.length > PANEL_COLUMNS && depth + 1 < columns[0].pairs.length) {
    const parts = groupBy(columns, (column) => column.pairs[depth]);
    return parts.flatMap((part) => cutIntoPanels(part, depth + 1));
  }
  return chunks(columns, PANEL_COLUMNS).flatMap((part) => {
    const cases = part.flatMap((column) => column.cases);
    return chunks(lines(cases, "row"), PANEL_ROWS).map((rows) => ({ columns: part, rows }));
  });
}

function headingRow(columns, axis) {
  const spans = groupBy(columns, (column) => column.pairs.slice(0, axis + 1).join());
  const cells = spans.map((span) =>
    element("th", { colSpan: span.length }, axisValue(span[0].pairs[axis])),
  );
  return element("tr", {}, element("th", {}, axisName(columns[0].pairs[axis])), ...cells);
}

// A cell holds several cases when several runs are shown, and takes the worst verdict.
function gridCell(cases) {
  if (!cases.length) return element("td");
  const { style, label } = VERDICTS[worst(cases)];
  const title = `${cases[0].name}: ${label}`;
  return element("td", { className: style, title, onclick: () => showDetails(cases) });
}

function gridRow(row, columns) {
  const cells = columns.map(({ key }) => row.cases.filter((each) => each.place.column === key));
  const heading = element("th", { title: row.key }, row.pairs.map(axisValue).join(", "));
  return element("tr", {}, heading, ...cells.map(gridCell));
}

// A parameter with one value throughout the panel goes in the caption.
function panelTable({ columns, rows }) {
  const { pairs } = columns[0];
  const isShared = (pair, axis) => columns.every((column) => column.pairs[axis] === pair);
  const caption = pairs.filter(isShared).join(" ");
  const headings = pairs.map((pair, axis) => !isShared(pair, axis) && headingRow(columns, axis));
  return element(
    "table",
    { className: "grid" },
    caption && element("caption", {}, caption),
    element("thead", {}, ...headings),
    element("tbody", {}, ...rows.map((row) => gridRow(row, columns))),
  );
}

function failingFirst(items, fails) {
  return [...items.filter(fails), ...items.filter((item) => !fails(item))];
}

function testCard(cases) {
  // One test can have different axes in different variants, and a panel needs one set.
  const layouts = groupBy(lines(cases, "column"), (column) => column.pairs.map(axisName).join());
  let panels = layouts.flatMap((columns) => cutIntoPanels(columns, 0));
  const costOf = ({ rows, columns }) => rows.length * columns.length + FRAME_COST;
  if (panels.reduce((cost, panel) => cost + costOf(panel), 0) > CELLS_PER_TEST) {
    panels = failingFirst(panels, ({ rows }) => rows.some((row) => worst(row.cases) === FAILED));
  }
  const counts = countVerdicts(cases);
  const totals = READING_ORDER.filter((verdict) => counts[verdict]).map((verdict) => {
    const { style, label } = VERDICTS[verdict];
    return element("span", { className: style }, `${number(counts[verdict])} ${label}`);
  });
  return element(
    "div",
    { className: "card test" },
    element("h3", {}, cases[0].place.test, ...totals),
    paged(element("div", { className: "panels" }), panels, panelTable, CELLS_PER_TEST, costOf),
  );
}

function testGrids(cases) {
  const tests = groupBy(cases, (each) => (each.place ??= placeInGrid(each)).test);
  tests.sort((a, b) => collator.compare(a[0].place.test, b[0].place.test));
  const ordered = failingFirst(tests, (test) => worst(test) === FAILED);
  const costOf = (test) => Math.min(test.length, CELLS_PER_TEST) + FRAME_COST;
  return paged(element("div"), ordered, testCard, CELLS_PER_PAGE, costOf);
}
