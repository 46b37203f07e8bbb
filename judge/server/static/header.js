// The clock, the count of unread messages, and short notices of what is new.

// The server's time counts, since a contestant's own clock may be wrong.
let clockError = Date.now() - document.body.dataset.now * 1000;

function span(seconds) {
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const days = Math.floor(seconds / 86400);
  return `${days ? `${days} d ` : ""}${Math.floor(seconds / 3600) % 24}:${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}

function tick() {
  const now = (Date.now() - clockError) / 1000;
  for (const timer of document.querySelectorAll("[data-until]")) {
    const left = Math.max(0, Math.ceil(timer.dataset.until - now));
    const text = span(left);
    if (timer.textContent === text) continue;
    timer.textContent = text;
    timer.closest("#clock")?.classList.toggle("ending", left < 300 && "start" in byId("elapsed").dataset);
    if (left === 0) setTimeout(refresh, 500 + Math.random() * 1000);
  }
  const { start, end } = byId("elapsed").dataset;
  if (start) byId("elapsed").value = (now - start) / (end - start);
}
setInterval(tick, 250);
tick();

// The browser knows each language's name for itself.
for (const option of document.querySelectorAll("option[lang]")) {
  try {
    option.textContent = new Intl.DisplayNames(option.lang, { type: "language" }).of(option.lang);
  } catch {} // the code stays
}
byId("statement-language")?.addEventListener("change", ({ target }) => target.form.submit());

function toast(text, verdict = "", href = "") {
  const note = Object.assign(document.createElement(href ? "a" : "div"), { className: verdict, textContent: text }, href && { href });
  byId("toasts").append(note);
  setTimeout(() => note.remove(), 8000);
}

// #news lists the verdicts, the latest messages and the end. One that is new, or that reads differently, is announced.
const news = () => [...byId("news").children];
const announced = new Map(news().map((item) => [item.dataset.key, item.textContent]));
const storageKey = (name) => `judge/${document.body.dataset.site}/${document.body.dataset.user}/${name}`;
const title = document.title;
const MOST_TOASTS = 5;

function showNews() {
  // A tab that is out of sight keeps its news until it is looked at.
  const fresh = document.hidden ? [] : news().filter((each) => announced.get(each.dataset.key) !== each.textContent);
  for (const item of fresh) announced.set(item.dataset.key, item.textContent);
  for (const item of fresh.slice(-MOST_TOASTS)) toast(item.textContent, item.className, item.href);
  const unread = byId("unread");
  if (!unread) return;
  // Each is named with its time, since a rehearsal on another database has used the same numbers.
  if (location.pathname.endsWith("/questions") && !document.hidden) localStorage.setItem(storageKey("read"), unread.dataset.messages);
  const read = new Set(localStorage.getItem(storageKey("read"))?.split(" "));
  const count = unread.dataset.messages.split(" ").filter((each) => each && !read.has(each)).length;
  Object.assign(unread, { textContent: count, hidden: count <= 0 });
  document.title = count > 0 ? `(${count}) ${title}` : title;
}

document.addEventListener("updated", ({ detail: page }) => {
  clockError = Date.now() - page.body.dataset.now * 1000;
  tick();
  showNews();
});
showNews();
