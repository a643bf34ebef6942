// Each kernel's source, with its memory traffic below the lines that make it.

function trafficLine(line, text, notes) {
  const isWasteful = notes.some(({ excess }) => excess);
  return {
    line,
    text,
    className: isWasteful ? "partial" : "",
    marks: [isWasteful ? "wasteful" : ""],
    notes: notes.map((note) => element("div", { className: "traffic faint" }, note.text)),
  };
}

function trafficSource({ path, remark, texts, notes }) {
  const byLine = new Map(groupBy(notes, ({ line }) => line).map((group) => [group[0].line, group]));
  // The source may be gone, or shorter than it was.
  const beyond = [...byLine.keys()].filter((line) => line > texts.length);
  const lines = [...texts.map((_, index) => index + 1), ...beyond].map((line) =>
    trafficLine(line, texts[line - 1] ?? "", byLine.get(line) ?? []),
  );
  const wasteful = lines.filter(({ className }) => className).length;
  return {
    path,
    remark,
    facts: `${number(wasteful)} of ${number(byLine.size)} lines wasteful`,
    style: wasteful ? "known" : "passed",
    weight: notes.reduce((sum, { excess }) => sum + excess, 0),
    lines,
  };
}

const trafficList = (sources) => sourceList(sources.map(trafficSource));
