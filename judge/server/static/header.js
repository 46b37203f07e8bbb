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
    byId("clock").classList.toggle("ending", left < 300 && "start" in byId("elapsed").dataset);
    if (left === 0) setTimeout(refresh, 500 + Math.random() * 1000);
  }
  const { start, end } = byId("elapsed").dataset;
  if (start) byId("elapsed").value = (now - start) / (end - start);
}
setInterval(tick, 250);
tick();

function toast(text, verdict = "", href = "") {
  const note = Object.assign(document.createElement(href ? "a" : "div"), { className: verdict, textContent: text }, href && { href });
  byId("toasts").append(note);
  setTimeout(() => note.remove(), 8000);
}

// #news lists the latest verdicts and messages. One that was not there before is announced.
const news = () => [...byId("news").children];
const announced = new Set(news().map((item) => item.dataset.key));
const storageKey = (name) => `judge/${document.body.dataset.site}/${document.body.dataset.user}/${name}`;
const title = document.title;

function showNews() {
  for (const item of news().filter((each) => !announced.has(each.dataset.key))) {
    announced.add(item.dataset.key);
    toast(item.textContent, item.className, item.href);
  }
  const unread = byId("unread");
  if (!unread) return;
  if (location.pathname === "/questions" && !document.hidden) localStorage.setItem(storageKey("read"), unread.dataset.total);
  const count = unread.dataset.total - localStorage.getItem(storageKey("read"));
  Object.assign(unread, { textContent: count, hidden: count <= 0 });
  document.title = count > 0 ? `(${count}) ${title}` : title;
}

document.addEventListener("updated", ({ detail: page }) => {
  clockError = Date.now() - page.body.dataset.now * 1000;
  tick();
  showNews();
});
showNews();
