// A kernel's source with marks on its lines. Each section that has marks of its own kind uses this.

const SOURCES_OPEN = 1;
const LINES_SHOWN = 1000;

// `marks` are short texts, each in a column before the source. `notes` are elements to go below it.
function sourceLine({ line, text, className = "", marks, notes = [] }) {
  const cells = [String(line), ...marks].map((cell) => element("td", {}, cell));
  return element("tr", { className }, ...cells, element("td", {}, text, ...notes));
}

function sourceCard({ path, facts, style, remark, lines }, index) {
  const card = element(
    "details",
    { className: `card case annotated ${style}`, open: index < SOURCES_OPEN },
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

// Those with the greatest `weight` come first.
function sourceList(sources) {
  return paged(element("div"), sources.sort((a, b) => b.weight - a.weight), sourceCard, 20);
}
