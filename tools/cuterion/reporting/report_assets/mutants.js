// Each kernel's source, with the mutants that survived below their lines.

const hasSurvived = ({ fate }) => fate !== "killed" && fate !== "excused";

function mutantNote({ fate, kind, change, reason, replay }) {
  return element(
    "details",
    { className: "mutant", open: fate === "accepted" },
    element("summary", {}, `${fate === "excused" ? "excused: " : ""}${change} [${kind}]`),
    longText(reason),
    replay && replayLine(replay),
  );
}

function mutatedLine(text, line, mutants) {
  const survivors = mutants.filter(hasSurvived);
  const killed = mutants.filter(({ fate }) => fate === "killed");
  const isAccepted = survivors.some(({ fate }) => fate === "accepted");
  return {
    line,
    text,
    className: isAccepted ? "missed" : survivors.length ? "partial" : "",
    marks: [
      killed.length ? `${killed.length} killed` : "",
      survivors.length ? `${survivors.length} survived` : "",
    ],
    notes: mutants.filter(({ fate }) => fate !== "killed").map(mutantNote),
  };
}

function mutatedSource({ path, texts, totals, mutants }) {
  const byLine = new Map(groupBy(mutants, ({ line }) => line).map((group) => [group[0].line, group]));
  const weight = mutants.filter(hasSurvived).length;
  return {
    path,
    facts: totals,
    style: weight ? "failed" : "passed",
    weight,
    lines: texts.map((text, index) => mutatedLine(text, index + 1, byLine.get(index + 1) ?? [])),
  };
}

const mutantList = (sources) => sourceList(sources.map(mutatedSource));
