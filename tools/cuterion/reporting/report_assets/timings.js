// What --bench measured: time against size, on logarithmic scales.

const PLOT = { width: 640, height: 300, left: 80, right: 40, top: 12, bottom: 28 };
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#888888"];

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// From the power of ten under the values to the one over them.
function scale(values, from, to) {
  const least = Math.floor(Math.log10(values.reduce((a, b) => Math.min(a, b))));
  const most = Math.floor(Math.log10(values.reduce((a, b) => Math.max(a, b)))) + 1;
  const place = (value) => from + ((Math.log10(value) - least) / (most - least)) * (to - from);
  return { place, ticks: Array.from({ length: most - least + 1 }, (_, i) => 10 ** (least + i)) };
}

const microseconds = (seconds) => `${number(Number((seconds * 1e6).toPrecision(4)))} µs`;

function plotCard({ title, lines }) {
  const { width, height, left, right, top, bottom } = PLOT;
  const all = lines.flatMap(([, points]) => points);
  const x = scale(all.map(([size]) => size), left, width - right);
  const y = scale(all.map(([, seconds]) => seconds), height - bottom, top);
  const plot = shape("svg", { viewBox: `0 0 ${width} ${height}`, width, role: "img" });
  const rule = { stroke: "currentColor", opacity: 0.2 };
  const ink = { fill: "currentColor", "font-size": 11 };
  for (const size of x.ticks) {
    const at = x.place(size);
    const text = size < 1e6 ? number(size) : size.toExponential(0);
    plot.append(
      shape("line", { x1: at, x2: at, y1: top, y2: height - bottom, ...rule }),
      shape("text", { x: at, y: height - 10, "text-anchor": "middle", ...ink }, text),
    );
  }
  for (const seconds of y.ticks) {
    const at = y.place(seconds);
    plot.append(
      shape("line", { x1: left, x2: width - right, y1: at, y2: at, ...rule }),
      shape("text", { x: left - 6, y: at + 4, "text-anchor": "end", ...ink }, microseconds(seconds)),
    );
  }
  const legend = lines.map(([label, points], index) => {
    const colour = COLOURS[index % COLOURS.length];
    const corners = points.map(([size, seconds]) => `${x.place(size)},${y.place(seconds)}`);
    plot.append(shape("polyline", { points: corners.join(" "), fill: "none", stroke: colour }));
    for (const [size, seconds] of points) {
      const hint = shape("title", {}, `${label}: ${microseconds(seconds)} at ${number(size)}`);
      plot.append(shape("circle", { cx: x.place(size), cy: y.place(seconds), r: 3, fill: colour }, hint));
    }
    return element("div", {}, element("span", { style: `color: ${colour}` }, "● "), element("code", {}, label));
  });
  return element("div", { className: "card" }, element("div", {}, element("b", {}, title)), plot, ...legend);
}

const plotList = (plots) => paged(element("div"), plots, plotCard, 10);
