// Reads the data that report.py embeds, and draws the sections for the current filters.

const FAILURES_OPEN = 1;
const SLOWEST_SHOWN = 10;

const data = JSON.parse(byId("data").textContent);
const origins = data.origins.map(([run, place, tags]) => ({ run: data.runs[run], place, tags }));
const allCases = data.cases.map(([name, verdict, seconds, origin, message, replay, notes]) => ({
  name,
  verdict,
  seconds,
  origin: origins[origin],
  message: message ?? "",
  replay: replay ?? "",
  notes: notes ?? [],
  // Filled in when first needed.
  place: null,
  searchText: null,
}));
const chosenTags = new Set();
const chosenVerdicts = new Set();

function filteredCases() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const tags = [...chosenTags];
  const textOf = (each) =>
    (each.searchText ??= [each.name, each.message, ...each.notes].join("\n").toLowerCase());
  return allCases.filter(
    (each) =>
      (!chosenVerdicts.size || chosenVerdicts.has(each.verdict)) &&
      tags.every((tag) => each.origin.tags.includes(tag)) &&
      words.every((word) => textOf(each).includes(word)),
  );
}

function toggle(choices, choice, className, ...children) {
  const button = element("button", { className }, ...children);
  button.setAttribute("aria-pressed", false);
  button.onclick = () => {
    if (!choices.delete(choice)) choices.add(choice);
    button.setAttribute("aria-pressed", choices.has(choice));
    drawCases();
  };
  return button;
}

// A section without items is left out.
function drawSection(id, title, items, draw, remark = number(items.length)) {
  const heading = element("h2", {}, title, element("small", {}, remark));
  byId(id).replaceChildren(...(items.length ? [heading, draw(items)] : []));
}

function caseList(cases, openCount) {
  return paged(element("div"), cases, (each, index) => caseCard(each, index < openCount), 5);
}

function skipList(cases) {
  const reasons = groupBy(cases, (each) => each.message).sort((a, b) => b.length - a.length);
  const reasonCard = (group) => {
    const reason = group[0].message.slice(0, TEXT_SHOWN) || "no reason given";
    return element(
      "details",
      { className: "card case reason skipped" },
      element("summary", {}, element("b", {}, `${number(group.length)} × `), reason),
      paged(element("div"), group, (each) => element("code", {}, each.name), 50),
    );
  };
  return paged(element("div"), reasons, reasonCard, 20);
}

function slowestTable(cases) {
  const slowest = [...cases].sort((a, b) => b.seconds - a.seconds).slice(0, SLOWEST_SHOWN);
  const rows = slowest.map((each) => [duration(each.seconds), element("code", {}, each.name)]);
  return listTable(["time", "case"], rows);
}

function runTable(runs) {
  const rows = runs.map((run) => [
    run.path,
    run.executable,
    run.backend,
    run.device,
    run.seed,
    run.shard ? run.shard.join("/") : "–",
    number(run.cases) + (run.complete ? "" : ", stopped early"),
    duration(run.seconds),
  ]);
  const headings = ["file", "executable", "backend", "device", "seed", "shard", "cases", "time"];
  return listTable(headings, rows);
}

function drawCases() {
  const cases = filteredCases();
  const having = (verdict) => cases.filter((each) => each.verdict === verdict);
  const noted = cases.filter((each) => each.notes.length);
  byId("shown").textContent = `${number(cases.length)} of ${number(allCases.length)} cases`;
  drawSection("failures", "Failures", having(FAILED), (list) => caseList(list, FAILURES_OPEN));
  drawSection("grids", "Tests", cases, testGrids, "types × parameters; click a cell for its case");
  drawSection("known", "Known failures", having(KNOWN), (list) => caseList(list, 0));
  drawSection("skips", "Skipped", having(SKIPPED), skipList);
  drawSection("notes", "Cases with notes", noted, (list) => caseList(list, 0));
  drawSection("slowest", "Slowest cases", cases, slowestTable, "");
}

function outcome(counts) {
  if (counts[FAILED]) return ["failed", "Failed"];
  if (data.problems.length) return ["failed", "Incomplete"];
  return counts[PASSED] ? ["passed", "Passed"] : ["skipped", "Nothing passed"];
}

function fact(name) {
  const values = [...new Set(data.runs.map((run) => run[name]))];
  const text = values.length > 3 ? `${values.length} different` : values.join(", ");
  return element("div", {}, element("dt", {}, name), element("dd", {}, text));
}

function drawHeader() {
  const counts = countVerdicts(allCases);
  const [className, textContent] = outcome(counts);
  Object.assign(byId("outcome"), { className, textContent });
  document.title = `${data.runs.length ? textContent : data.coverage.length ? "Coverage" : "Kernels"} · ${document.title}`;
  byId("facts").append(...["executable", "backend", "device", "seed"].map(fact));
  byId("remarks").textContent = data.remarks.join("; ");
  // A page of sources alone has no cases to count or to filter.
  for (const part of document.querySelectorAll("#outcome, #facts, #totals, nav")) {
    if (!data.runs.length) part.style.display = "none";
  }
  byId("problems").hidden = !data.problems.length;
  paged(byId("problems"), data.problems, (problem) => element("div", {}, problem), 10);
  for (const verdict of READING_ORDER) {
    const { style, label } = VERDICTS[verdict];
    const total = element("b", {}, number(counts[verdict]));
    const styles = counts[verdict] ? style : `${style} none`;
    byId("totals").append(toggle(chosenVerdicts, verdict, styles, total, label));
  }
  for (const tag of [...new Set(origins.flatMap((origin) => origin.tags))].sort()) {
    byId("tags").append(toggle(chosenTags, tag, "", tag));
  }
}

drawHeader();
drawCases();
drawSection("mutants", "Mutants", data.mutants, mutantList, data.mutantTotals);
drawSection("coverage", "Kernel coverage", data.coverage, coverageList, data.coverageTotals);
drawSection("traffic", "Memory traffic", data.traffic, trafficList, "summed over the cases");
drawSection("timings", "Time against size", data.timings, plotList, "both on log scales");
drawSection("runs", "Result files", data.runs, runTable);
byId("search").oninput = drawCases;
