"use strict";
// One page is in the DOM at a time, which keeps long documents quick.
const DOUBTFUL = 0.9;
const SVG_TAGS = new Set(["svg", "g", "rect", "image", "text", "polyline", "circle"]);
const byId = (id) => document.getElementById(id);
const pages = [...document.querySelectorAll("script.page")].map((script) => JSON.parse(script.textContent));
const fonts = new Map();
let shown = 0, current = -1, pinned = false, chosenFont = null, nodes = [];

function make(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const percent = (p) => `${(100 * p).toFixed(p > 0.99 || p < 0.01 ? 1 : 0)}%`;
const rectangle = ([x, y, width, height], pad = 0) => ({ x: x - pad, y: y - pad, width: width + 2 * pad, height: height + 2 * pad });
const fontName = (font) => font.face + (font.smallcaps ? ", small capitals" : "");
const fontSize = (font) => (font.size ? `${font.size} pt` : `x-height ${font.x_height} px`);
const classesOf = (font) => ["bold", "italic", "smallcaps", "mono"].filter((flag) => font[flag]).concat(font.serif || font.mono ? [] : "sans");

function picture(page) {
  if (!page.picture) return make("g");
  page.url ??= URL.createObjectURL(new Blob([Uint8Array.from(atob(page.picture), (c) => c.charCodeAt(0))], { type: "image/webp" }));
  return make("image", { href: page.url, width: page.width, height: page.height, preserveAspectRatio: "none" });
}

function crop(page, word) {
  const box = rectangle(word.box, 3), viewBox = Object.values(box).join(" ");
  const clipped = make("svg", { ...box, viewBox }, picture(page));
  return make("svg", { class: "crop", viewBox, preserveAspectRatio: "xMinYMid", "aria-hidden": true }, clipped);
}

function gatherFonts() {
  for (const page of pages) {
    page.words = page.blocks.flatMap((block) => block.lines.flatMap((line) => line.words));
    for (const font of page.fonts) if (!fonts.has(font.id)) fonts.set(font.id, { ...font, count: 0, merit: -1 });
    for (const word of page.words) {
      const font = fonts.get(word.font), merit = word.p * Math.min(word.text.replace(/\P{L}/gu, "").length, 8);
      font.count += 1;
      if (merit > font.merit + 0.5) Object.assign(font, { merit, page, word });
    }
  }
  const used = [...fonts.values()].filter((font) => font.count).sort((a, b) => b.count - a.count);
  used.forEach((font, rank) => (font.colour = `--colour: hsl(${(210 + rank * 137.5) % 360} 85% 55%)`));
  byId("legend").replaceChildren(...used.slice(0, 60).map(legendItem));
}

function legendItem(font) {
  const about = [fontSize(font), `${font.count} word${font.count > 1 ? "s" : ""}`, ...(font.match === "similar" ? ["look-alike"] : [])];
  const label = make("span", {}, fontName(font), make("small", {}, about.join(" · ")));
  const attributes = { "aria-pressed": false, "data-font": font.id, title: font.family, onclick: () => chooseFont(font.id) };
  return make("li", {}, make("button", attributes, make("span", { class: "swatch", style: font.colour }), crop(font.page, font.word), label));
}

function chooseFont(id) {
  chosenFont = id === chosenFont ? null : id;
  for (const button of byId("legend").querySelectorAll("button")) button.setAttribute("aria-pressed", button.dataset.font === chosenFont);
  show(chosenFont && !pages[shown].words.some((word) => word.font === id) ? pages.indexOf(fonts.get(id).page) : shown);
}

function styledWord(word) {
  const letters = [...word.text], part = (start, end, font, position) => {
    const text = letters.slice(start, end).join(""), tag = { superscript: "sup", subscript: "sub" }[position];
    return make(tag ?? "span", { class: classesOf(fonts.get(font)).join(" ") }, tag ? text.normalize("NFKC") : text);
  };
  const parts = [];
  let done = 0;
  for (const span of word.spans ?? []) {
    parts.push(part(done, span.start, word.font), part(span.start, span.end, span.font, span.position));
    done = span.end;
  }
  const marks = ["underlined", "struck", "spaced"].filter((flag) => word[flag]).concat(word.p < DOUBTFUL ? "doubt" : []);
  return make("span", { class: marks.join(" ") }, ...parts, part(done, letters.length, word.font));
}

function layers(page) {
  const unit = Math.max(page.width, page.height) / 130, starts = page.blocks.map(({ box }) => [box[0] - unit, box[1] + unit / 2]);
  const roles = page.blocks.map(({ box, role }) =>
    make("g", { class: "role" }, make("rect", rectangle(box, unit / 4)), make("text", { x: box[0] + box[2], y: box[1] - unit / 3, "text-anchor": "end" }, role)));
  const stops = starts.flatMap(([x, y], index) => [make("circle", { cx: x, cy: y, r: 0.8 * unit }), make("text", { x, y }, String(index + 1))]);
  return make("g", { "font-size": unit }, ...roles, make("g", { class: "flow" }, make("polyline", { points: starts.join(" ") }), ...stops));
}

function show(index) {
  const page = pages[index];
  if (!page) return;
  [shown, current, pinned] = [index, -1, false];
  nodes = page.words.map((word, number) => {
    const dimmed = chosenFont && word.font !== chosenFont ? " dimmed" : "";
    const pair = [make("rect", { ...rectangle(word.box, 2), class: `box${dimmed}`, style: fonts.get(word.font).colour }), styledWord(word)];
    for (const node of pair) {
      node.onpointerenter = () => pinned || select(number);
      node.onclick = () => (pinned && number === current ? (pinned = false) : select(number, true));
    }
    return pair;
  });
  byId("scan").replaceChildren(make("svg", { viewBox: `0 0 ${page.width || 1} ${page.height || 1}` }, picture(page), ...nodes.map(([box]) => box), layers(page)));
  const texts = nodes.values(), problems = [page.error ?? [], page.warnings ?? [], page.picture || page.error ? [] : "The scan was not at hand."].flat();
  const paragraphs = page.blocks.map((block, number) => {
    const lined = block.role === "code" || block.role === "table";
    const words = block.lines.flatMap((line) => [...line.words.flatMap((word) => [texts.next().value[1], word.joined ? "" : " "]), lined ? make("br") : ""]);
    return make("p", { "data-role": block.role, class: page.blocks[number - 1]?.role === block.role ? "again" : "" }, ...words);
  });
  byId("text").replaceChildren(...problems.map((message) => make("div", { class: "warning" }, message)), ...paragraphs);
  const doubts = doubtful().sort((a, b) => page.words[a].p - page.words[b].p).slice(0, 100).map((number) => {
    const word = page.words[number];
    return make("li", {}, make("button", { onclick: () => select(number, true) }, crop(page, word), make("span", {}, word.text, make("small", {}, percent(word.p)))));
  });
  byId("doubtful").replaceChildren(...(doubts.length ? doubts : [make("li", {}, "None.")]));
  byId("chooser").value = index;
  byId("previous").disabled = index === 0;
  byId("next").disabled = index === pages.length - 1;
}

const doubtful = () => [...pages[shown].words.keys()].filter((number) => pages[shown].words[number].p < DOUBTFUL);

function table(caption, rows) {
  return rows.length ? make("table", {}, make("caption", {}, caption), ...rows.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell))))) : "";
}

function select(number, pin = false) {
  const word = pages[shown].words[number];
  if (!word) return;
  for (const node of nodes[current] ?? []) node.classList.remove("current");
  [current, pinned] = [number, pin];
  for (const node of nodes[number]) {
    node.classList.add("current");
    if (pin) node.scrollIntoView({ block: "nearest" });
  }
  const readings = [word, ...(word.alternatives ?? [])].map((one) => [one.text + (one.words > 1 ? ` (for ${one.words} words)` : ""), percent(one.p)]);
  const choices = (word.fonts ?? [{ font: word.font, p: word.font_p }]).map(({ font, p }) => [`${fontName(fonts.get(font))}, ${fontSize(fonts.get(font))}`, percent(p)]);
  const rounds = (word.trials ?? []).map((trial) => [`${trial.round}. ${trial.face}: ${trial.verdict}`, `fit ${percent(trial.likelihood)}`]);
  byId("word").replaceChildren(crop(pages[shown], word), table("Readings", readings), table("Fonts", choices), table("Rounds of the loop", rounds));
}

const KEYS = {
  ArrowRight: () => select(current + 1, true),
  ArrowLeft: () => select(Math.max(current - 1, 0), true),
  Escape: () => (pinned = false),
  d: () => select(doubtful().find((number) => number > current) ?? doubtful()[0], true),
  n: () => show(shown + 1),
  p: () => show(shown - 1),
  f: () => byId("fonts").click(),
  r: () => byId("roles").click(),
  o: () => byId("order").click(),
};
document.onkeydown = (event) => {
  if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey || event.target === byId("chooser")) return;
  event.preventDefault();
  KEYS[event.key]();
};
for (const layer of ["fonts", "roles", "order"]) {
  byId(layer).onchange = () => byId("scan").classList.toggle(layer, byId(layer).checked);
  byId(layer).onchange();
}
byId("chooser").append(...pages.map((page, index) => make("option", { value: index }, `Page ${page.number}${page.label ? ` (${page.label})` : ""}`)));
byId("chooser").onchange = (event) => show(Number(event.target.value));
byId("previous").onclick = KEYS.p;
byId("next").onclick = KEYS.n;
gatherFonts();
show(0);
