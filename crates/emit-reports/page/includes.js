// Names reach the page only as text nodes and attribute values, never as markup.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const headers = report.headers;
const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
const exact = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${exact(count)} ${noun}${count === 1 ? "" : "s"}`;

for (const [id, header] of headers.entries()) {
  const written = header.module ? null : header.written?.replaceAll('"', "");
  const name = written ?? header.path.split("/").at(-1);
  Object.assign(header, { id, name, includers: [], cost: header.fan_in * header.weight.lines });
}
for (const header of headers) {
  for (const next of header.includes) headers[next.header].includers.push(header);
}
const byPath = new Map(headers.map((header) => [header.path, header]));

const columns = [
  ["Header", "", (h) => h.name.toLowerCase()],
  ["Fan-in", "The share of the project's headers that lead to it", (h) => h.fan_in_percent],
  ["Direct", "The project's headers that name it", (h) => h.included_by],
  ["Lines", "Its own lines", (h) => h.size.lines],
  ["Weight", "Its lines and those of all it leads to", (h) => h.weight.lines],
  ["Cost", "The headers that lead to it, times its weight", (h) => h.cost],
];
const scopes = {
  named: (h) => h.module || h.included_by,
  project: (h) => h.module,
  external: (h) => !h.module && h.included_by,
  candidates: (h) => h.candidate,
  all: () => true,
};
let order = { column: columns.length - 1, sign: -1 };
let chosen;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("graph").namespaceURI, tag), attributes, children);
const link = (header) => html("button", { "data-id": header.id, title: header.path }, header.name);

function row(header) {
  const name = html("td", { title: header.path }, link(header));
  if (header.candidate) name.append(html("span", { class: "badge" }, "PCH"));
  name.append(html("span", { class: "quiet" }, header.module ?? "external"));
  const counts = [header.included_by, header.size.lines, header.weight.lines].map(exact);
  const cells = [`${Math.floor(header.fan_in_percent)}%`, ...counts, compact(header.cost)];
  return html("tr", { "data-id": header.id }, name, ...cells.map((cell) => html("td", {}, cell)));
}

function drawTable() {
  const wanted = byId("filter").value.toLowerCase();
  const key = columns[order.column][2];
  const shown = headers
    .filter(scopes[byId("scope").value])
    .filter((h) => `${h.path} ${h.name}`.toLowerCase().includes(wanted))
    .sort((a, b) => order.sign * ((key(a) > key(b)) - (key(a) < key(b))));
  byId("rows").replaceChildren(...shown.map(row));
  byId("count").textContent = counted(shown.length, "header");
  const direction = order.sign > 0 ? "ascending" : "descending";
  for (const [index, cell] of [...byId("columns").children].entries()) {
    cell.ariaSort = index === order.column ? direction : null;
  }
  markRow();
  return shown;
}

function markRow() {
  for (const tr of byId("rows").children) {
    tr.ariaCurrent = Number(tr.dataset.id) === chosen?.id ? "true" : null;
  }
}

// A graph of a whole engine would be unreadable, so this one shows the neighbours of one header.
function drawGraph(most) {
  const [width, box, pitch, top] = [760, 220, 26, 24];
  const left = chosen.includers.toSorted((a, b) => b.fan_in - a.fan_in);
  const right = chosen.includes.map((next) => headers[next.header]);
  right.sort((a, b) => b.weight.lines - a.weight.lines);
  const count = Math.min(Math.max(left.length, right.length, 1), most + 1);
  const [middleX, middleY] = [(width - box) / 2, top + (Math.min(count, 13) - 1) * (pitch / 2)];

  const node = (header, x, y, figure) => {
    const room = 29 - figure.length;
    const name = header.name.length > room ? `…${header.name.slice(1 - room)}` : header.name;
    const kind = `${header.module ? "" : "external"} ${header === chosen ? "chosen" : ""}`;
    return svg(
      "g",
      { "data-id": header.id, class: kind, transform: `translate(${x} ${y})` },
      svg("title", {}, header.path),
      svg("rect", { x: 1, width: box - 2, height: 22, rx: 4 }),
      svg("text", { x: 7, y: 15 }, name),
      svg("text", { x: box - 7, y: 15, "text-anchor": "end", class: "quiet" }, figure),
    );
  };
  const edge = (x1, y1, x2, y2, thickness) => {
    const [bend, from, to] = [(x1 + x2) / 2, y1 + 11, y2 + 11];
    const d = `M${x1} ${from}C${bend} ${from} ${bend} ${to} ${x2} ${to}`;
    return svg("path", { d, "stroke-width": thickness });
  };
  const parts = [
    svg("text", { y: 12, class: "quiet" }, `Included by ${exact(left.length)}, by fan-in`),
    svg("text", { x: width - box, y: 12, class: "quiet" }, `Includes ${right.length}, by weight`),
    node(chosen, middleX, middleY, ""),
  ];
  for (const [index, header] of left.slice(0, most).entries()) {
    const y = top + index * pitch;
    parts.push(edge(box, y, middleX, middleY, 1));
    parts.push(node(header, 0, y, `${Math.floor(header.fan_in_percent)}%`));
  }
  for (const [index, header] of right.slice(0, most).entries()) {
    const y = top + index * pitch;
    const share = header.weight.lines / Math.max(chosen.weight.lines, 1);
    parts.push(edge(middleX + box, middleY, width - box, y, 1 + 4 * share));
    parts.push(node(header, width - box, y, compact(header.weight.lines)));
  }
  for (const side of [left, right].filter((side) => side.length > most)) {
    const [x, y] = [side === left ? 7 : width - box + 7, top + most * pitch + 15];
    const more = svg("text", { x, y, class: "more" }, `Show ${exact(side.length - most)} more`);
    more.addEventListener("click", () => drawGraph(Number.POSITIVE_INFINITY));
    parts.push(more);
  }
  byId("graph").setAttribute("viewBox", `0 0 ${width} ${top + count * pitch}`);
  byId("graph").replaceChildren(...parts);
  byId("graph-frame").scrollTop = 0;
}

// Maps each header that the chosen one includes to the last include on the shortest chain to it.
function shortestWays() {
  const ways = new Map([[chosen, null]]);
  for (const from of ways.keys()) {
    for (const { header, line } of from.includes) {
      if (!ways.has(headers[header])) ways.set(headers[header], { from, line });
    }
  }
  return ways;
}

const step = (from, line, to) => html("li", {}, link(from), `:${line} includes `, to);

function drawChain() {
  const ways = shortestWays();
  const wanted = byId("target").value.trim();
  const matches = (h) => h.name === wanted || `/${h.path}`.endsWith(`/${wanted}`);
  const steps = [];
  for (let to = [...ways.keys()].find(matches); ways.get(to); to = ways.get(to).from) {
    steps.unshift(step(ways.get(to).from, ways.get(to).line, link(to)));
  }
  if (wanted && !steps.length) steps.push(html("p", {}, "It leads to no header of this name."));
  byId("chain").replaceChildren(...steps);
}

function choose(header) {
  chosen = header;
  const { fan_in, weight, path } = header;
  byId("name").textContent = path;
  byId("facts").textContent =
    `Reached from ${counted(fan_in, "header")} of the project. ` +
    `It weighs ${counted(weight.lines, "line")} in ${counted(weight.files, "file")}.`;
  const reached = [...shortestWays().keys()].slice(1);
  byId("targets").replaceChildren(...reached.map((h) => html("option", { value: h.path })));
  drawGraph(16);
  drawChain();
  markRow();
}

function drawProblems() {
  const list = (title, tag, items) =>
    byId("problems").append(html("h2", {}, title), html(tag, {}, ...items));
  for (const cycle of report.cycles) {
    const steps = cycle.map((s) => step(byPath.get(s.file), s.line, link(byPath.get(s.includes))));
    list("A cycle in the project", "ol", steps);
  }
  const missing = report.missing.map((m) => step(headers[m.from], m.line, m.written));
  if (missing.length) list("Not found, and so not weighed", "ul", missing);
}

for (const [column, [name, title]] of columns.entries()) {
  const cell = html("th", { title }, html("button", {}, name));
  cell.addEventListener("click", () => {
    const first = column === 0 ? 1 : -1;
    order = { column, sign: order.column === column ? -order.sign : first };
    drawTable();
  });
  byId("columns").append(cell);
}
byId("filter").addEventListener("input", drawTable);
byId("scope").addEventListener("change", drawTable);
byId("target").addEventListener("input", drawChain);
document.addEventListener("click", (event) => {
  const id = event.target.closest("[data-id]")?.dataset.id;
  if (id !== undefined) location.hash = id;
});
addEventListener("hashchange", () => choose(headers[location.hash.slice(1)] ?? costliest));

const candidates = counted(headers.filter(scopes.candidates).length, "candidate");
byId("summary").textContent =
  `${counted(report.project_headers, "header")} in the project and ` +
  `${exact(headers.length - report.project_headers)} outside it. ` +
  `${candidates} for the precompiled header at ${report.threshold}% fan-in. ` +
  `${counted(report.cycles.length, "cycle")}.`;
const [costliest] = drawTable();
drawProblems();
if (costliest) choose(headers[location.hash.slice(1)] ?? costliest);
