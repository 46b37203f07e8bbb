// Plays the ceremony's steps, one for each press of a key. The server has worked out every row and where it goes.

const { rows: frozen, steps } = JSON.parse(document.getElementById("data").textContent);
const body = document.getElementById("rows"), card = document.getElementById("award");
const ROWS_IN_SIGHT = 40;
const SLIDE = { delay: 600, duration: 900, easing: "ease-in-out", fill: "backwards" };

function fill(row, state) {
  row.state = state;
  row.innerHTML = `<td class="rank">${state.html}`;
  return row;
}
const rows = frozen.map((state) => body.appendChild(fill(document.createElement("tr"), state)));

// A team is first pointed at. Then each of its cells is revealed, and once it has its last place, its awards are shown.
const frames = [{ kind: "start" }];
steps.forEach((step, index) => {
  const before = steps[index - 1];
  const isSameTeam = before && "column" in before && before.to === step.at;
  if (!isSameTeam) frames.push({ kind: "point", step });
  if ("column" in step) frames.push({ kind: "reveal", step });
  else if (step.awards.length) frames.push({ kind: "award", step });
});
frames.push({ kind: "end" });
let shown = 0;

function move(from, to, state) {
  const [row] = rows.splice(from, 1), before = row.state;
  rows.splice(to, 0, fill(row, state));
  body.insertBefore(row, rows[to + 1] ?? null);
  return before;
}

function play(frame) {
  const { step } = frame;
  if (frame.kind === "reveal") frame.before = move(step.at, step.to, step);
  if (frame.kind === "award") rows[step.at].medal = step.medal;
}

function undo({ kind, step, before }) {
  if (kind === "reveal") move(step.to, step.at, before);
  if (kind === "award") rows[step.at].medal = null;
}

function draw() {
  const { kind, step } = frames[shown], next = frames[shown + 1];
  const current = step && rows[kind === "reveal" ? step.to : step.at];
  let rank = 0;
  rows.forEach((row, index) => {
    if (row.state.level !== rows[index - 1]?.state.level) rank = index + 1;
    if (row.cells[0].textContent !== String(rank)) row.cells[0].textContent = rank;
    row.cells[0].className = `rank ${row.medal ?? ""}`;
    row.classList.toggle("current", row === current);
  });
  body.querySelector(".next")?.classList.remove("next");
  if (next?.kind === "reveal") current.querySelectorAll(".cell")[next.step.column].classList.add("next");
  card.hidden = kind !== "award";
  if (kind === "award") {
    card.className = step.medal ?? "";
    card.firstChild.replaceChildren(...current.querySelector(".team").cloneNode(true).childNodes);
    card.lastChild.replaceChildren(...step.awards.map((text) => Object.assign(document.createElement("li"), { textContent: text })));
  }
  document.getElementById("help").hidden = Boolean(step);
}

// The view stays where a team was, and does not follow it up the table.
function scrollToPlace(behavior) {
  const place = rows[frames[shown].step?.at];
  const top = place ? place.offsetTop + place.offsetParent.offsetTop - innerHeight * 0.7 : 0;
  scrollTo({ top, behavior });
}

function goTo(wanted, isAnimated) {
  const target = Math.max(0, Math.min(wanted, frames.length - 1)), { kind, step } = frames[target];
  const slides = isAnimated && kind === "reveal" && !matchMedia("(prefers-reduced-motion)").matches;
  const passed = slides ? rows.filter((_, index) => Math.abs(index - step.at) < ROWS_IN_SIGHT) : [];
  for (const animation of document.getAnimations()) if (animation.effect.target.tagName === "TR") animation.cancel();
  const tops = passed.map((row) => row.offsetTop);
  while (shown < target) play(frames[++shown]);
  while (shown > target) undo(frames[shown--]);
  draw();
  const distances = passed.map((row, index) => tops[index] - row.offsetTop);
  passed.forEach((row, index) => row.animate({ translate: [`0 ${distances[index]}px`, "0 0"] }, SLIDE));
  scrollToPlace(isAnimated ? "smooth" : "instant");
  history.replaceState(null, "", `#${shown}`); // so that a reload goes on from here
}

// The frame in which the next team that wins something is pointed at for the last time.
function nextPrizeWinner() {
  const award = frames.findIndex((frame, index) => index > shown && frame.kind === "award");
  if (award < 0) return frames.length - 1;
  return Math.max(frames.findLastIndex((frame, index) => index < award && frame.kind === "point"), shown + 1);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("a")) return;
  const key = event.key.toLowerCase();
  if ([" ", "enter", "arrowright", "pagedown"].includes(key)) goTo(shown + 1, true);
  else if (["arrowleft", "pageup", "backspace"].includes(key)) goTo(shown - 1, false);
  else if (key === "n" && !event.repeat) goTo(nextPrizeWinner(), false);
  else if (key === "f") document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  else return;
  event.preventDefault();
});
document.addEventListener("click", (event) => event.target.closest("a") || goTo(shown + 1, true));

history.scrollRestoration = "manual";
goTo(Number.parseInt(location.hash.slice(1)) || 0, false);
