// Helpers that build DOM elements. Strings become text nodes and attribute values, never markup.

const byId = (id) => document.getElementById(id);
const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const figure = (value) => (value === null ? "–" : numbers.format(value));

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function button(attributes, action, ...children) {
  const node = element("button", attributes, ...children);
  node.addEventListener("click", action);
  return node;
}

const verdictName = (verdict) => ({ ABSENT: "absent", NO_FILE: "no file" })[verdict] ?? verdict;
const badge = (verdict) =>
  element("span", { class: `badge ${verdict}`, title: meanings.get(verdict) }, verdictName(verdict));
const muted = (text) => element("span", { class: "muted" }, text);
const clipped = (text) => element("span", { class: "clipped", title: text }, text);

// A test's cell. It has a symbol, so that it can be read without colour.
function mark(verdict, title) {
  const symbol = { AC: "✓", SKIPPED: "·" }[verdict] ?? verdict[0];
  return element("span", { class: `mark ${verdict}`, role: "img", title }, symbol);
}
