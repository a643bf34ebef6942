// Each kernel's source, with the lines and branches that never ran.

const SOURCES_OPEN = 1;
const LINES_SHOWN = 1000;

function coveredSource({ path, remark, rows }) {
  const lines = rows.map(([line, text, count, taken, ways]) => ({ line, text, count, taken, ways }));
  const total = (valueOf) => lines.reduce((sum, each) => sum + valueOf(each), 0);
  return {
    path,
    remark,
    lines,
    counted: total((each) => each.count !== null),
    missed: total((each) => each.count === 0),
    ways: total((each) => each.ways),
    taken: total((each) => each.taken),
  };
}

function sourceLine({ line, text, count, taken, ways }) {
  const partial = count !== 0 && taken < ways;
  const className = count === 0 ? "missed" : partial ? "partial" : "";
  // Words as well as a colour, for readers who cannot tell red from green.
  const remark = count === 0 ? "never ran" : partial ? `${taken} of ${ways} branches` : "";
  const cells = [String(line), count === null ? "" : number(count), remark, text];
  return element("tr", { className }, ...cells.map((cell) => element("td", {}, cell)));
}

function sourceCard(source, index) {
  const { path, remark, lines, counted, missed, ways, taken } = source;
  const facts =
    `${number(counted - missed)} of ${number(counted)} lines, ` +
    `${number(taken)} of ${number(ways)} branches`;
  const style = missed ? "failed" : taken < ways ? "known" : "passed";
  const card = element(
    "details",
    { className: `card case ${style}`, open: index < SOURCES_OPEN },
    element("summary", {}, element("code", {}, path), element("span", { className: "faint" }, facts)),
    remark && element("p", {}, remark),
  );
  // Library headers have many thousand lines, so a source is drawn when it is first opened.
  const draw = () => {
    card.ontoggle = null;
    card.append(paged(element("table", { className: "source" }), lines, sourceLine, LINES_SHOWN));
  };
  if (card.open) draw();
  else card.ontoggle = draw;
  return card;
}

// The sources with the most lines that never ran come first.
function sourceList(coverage) {
  const sources = coverage.map(coveredSource).sort((a, b) => b.missed - a.missed);
  return paged(element("div"), sources, sourceCard, 20);
}
