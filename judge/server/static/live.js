// Keeps a page current. The server makes all the HTML; this fetches it again, and replaces each [data-live] part.

const byId = (id) => document.getElementById(id);
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const rendered = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));

// A browser tidies a value, as 22:00:00 to 22:00, so the field is compared with a copy that has been reset.
function isEdited(field) {
  const form = document.createElement("form");
  const copy = form.appendChild(field.cloneNode(true));
  form.reset();
  return field.value !== copy.value;
}

// Keeps what was typed or opened in the part, and the keyboard's place.
function replace(part, html) {
  const edited = [...part.querySelectorAll("[id]:is(input, textarea, select)")].filter(isEdited);
  const typed = edited.map(({ id, value }) => ({ id, value }));
  const opened = [...part.querySelectorAll("details[id][open]")].map((each) => each.id);
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const { selectionStart, selectionEnd } = focused ?? {};
  part.innerHTML = html;
  for (const field of typed) Object.assign(byId(field.id) ?? {}, field);
  for (const id of opened) byId(id)?.setAttribute("open", "");
  if (!focused) return;
  const same = byId(focused.id) ?? [...part.querySelectorAll("a")].find((link) => link.href === focused.href);
  same?.focus({ preventScroll: true });
  if (selectionStart != null) same?.setSelectionRange(selectionStart, selectionEnd);
}

function update(page) {
  // The start, final results, a mended statement and a lost session change more than the live parts.
  if (page.body.dataset.state !== document.body.dataset.state) return location.reload();
  for (const fresh of page.querySelectorAll("[data-live]")) {
    if (rendered.get(fresh.id) === fresh.innerHTML || !byId(fresh.id)) continue;
    rendered.set(fresh.id, fresh.innerHTML);
    replace(byId(fresh.id), fresh.innerHTML);
  }
  document.dispatchEvent(new CustomEvent("updated", { detail: page }));
}

// One fetch at a time, so that an old reply never replaces a newer one.
let stale = false, fetching = false;
// A form that is being sent must stay in the page, and a page that was made before it arrived must not follow it.
const forms = { sending: 0, sent: 0 };
async function refresh() {
  stale = true;
  if (fetching || forms.sending || !("refresh" in document.body.dataset)) return;
  fetching = true;
  while (stale && !forms.sending) {
    stale = false;
    const { sent } = forms;
    try {
      const reply = await fetch(location.href, { headers: { "X-Refresh": "1" } });
      if (reply.status >= 500) throw new Error(reply.statusText);
      const page = parse(await reply.text());
      if (!forms.sending && forms.sent === sent) update(page);
      byId("offline").hidden = true;
    } catch {
      byId("offline").hidden = false;
    }
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  fetching = false;
}

// A browser opens only six connections to a site, so a tab that is out of sight gives its stream up.
let stream = null;
function listen() {
  stream?.close();
  if (document.hidden || !document.body.dataset.user) return;
  stream = new EventSource(`${document.body.dataset.root}/events`);
  stream.onmessage = refresh;
  stream.onerror = refresh;
}
document.addEventListener("visibilitychange", listen);
listen();

// Every 30 s even so: a stream can die unnoticed, and a visitor or a hidden tab has none.
let beats = 0;
setInterval(() => {
  const lost = stream?.readyState === EventSource.CLOSED && !document.hidden;
  if (lost) listen();
  if (++beats % 6 === 0 || !byId("offline").hidden || byId("balloons")) refresh();
}, 5000);
