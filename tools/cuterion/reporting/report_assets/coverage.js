// Each kernel's source, with the lines and branches that never ran.

function coveredLine({ line, text, count, taken, ways }) {
  const partial = count !== 0 && taken < ways;
  const className = count === 0 ? "missed" : partial ? "partial" : "";
  // Words as well as a colour, for readers who cannot tell red from green.
  const remark = count === 0 ? "never ran" : partial ? `${taken} of ${ways} branches` : "";
  return { line, text, className, marks: [count === null ? "" : number(count), remark] };
}

function coveredSource({ path, remark, rows }) {
  const lines = rows.map(([line, text, count, taken, ways]) => ({ line, text, count, taken, ways }));
  const total = (valueOf) => lines.reduce((sum, each) => sum + valueOf(each), 0);
  const counted = total((each) => each.count !== null);
  const missed = total((each) => each.count === 0);
  const [taken, ways] = [total((each) => each.taken), total((each) => each.ways)];
  return {
    path,
    remark,
    facts:
      `${number(counted - missed)} of ${number(counted)} lines, ` +
      `${number(taken)} of ${number(ways)} branches`,
    style: missed ? "failed" : taken < ways ? "known" : "passed",
    weight: missed,
    lines: lines.map(coveredLine),
  };
}

const coverageList = (coverage) => sourceList(coverage.map(coveredSource));
