// Sends forms without leaving the page, so that a refusal or a lost connection loses nothing that was typed.

const SECOND_PRESS_MS = 2000;
const MOST_COPIED_BYTES = 8 << 20; // far more than the server takes

function showError(form, text) {
  if (!form.isConnected) return toast(text, "WA"); // a refresh has replaced it
  form.querySelector(".notice.error")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent: text });
  form.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

// Puts copies in place of the chosen files, and gives the name of one that cannot be read. If a file was edited after it
// was chosen, Chromium refuses to read it, and Firefox would send the new content under the old length.
async function copyFiles(body) {
  const files = body.getAll("files");
  body.delete("files");
  for (const file of files) {
    try {
      body.append("files", file.size > MOST_COPIED_BYTES ? file : new File([await file.arrayBuffer()], file.name));
    } catch {
      return file.name;
    }
  }
}

// What was last sent, and when. Sending it again at once, with nothing typed between, is a slip of the finger.
let lastSent = null;
document.addEventListener("input", () => (lastSent = null));
const actionOf = (form, button) => button?.getAttribute("formaction") ?? form.getAttribute("action");
const isSecondPress = (form, action) =>
  lastSent?.form === form && lastSent.action === action && performance.now() - lastSent.time < SECOND_PRESS_MS;

async function send(form, button, body) {
  const changed = await copyFiles(body);
  if (changed) return showError(form, `${changed} has changed since you chose it, so nothing was sent. Choose it again.`);
  const action = actionOf(form, button);
  const reply = await fetch(action, { method: "POST", body, headers: { "X-Refresh": "1" } });
  const page = parse(await reply.text());
  const question = page.getElementById("to-confirm")?.textContent;
  if (question) {
    body.set("confirmed", "yes");
    return confirm(question) && send(form, button, body);
  }
  if (!reply.ok) return showError(form, page.getElementById("problem")?.textContent ?? `The server answered ${reply.status}.`);
  lastSent = { form, action, time: performance.now() };
  if (!("keep" in form.dataset)) form.reset();
  if (reply.redirected && new URL(reply.url).pathname !== location.pathname) return location.assign(reply.url);
  update(page);
  form.dispatchEvent(new CustomEvent("sent", { detail: button }));
  byId("new-login")?.scrollIntoView({ block: "nearest" });
  if (form.dataset.done) toast(form.dataset.done, "AC");
}

document.addEventListener("submit", async (event) => {
  const form = event.target, button = event.submitter;
  if (form.method !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy") || isSecondPress(form, actionOf(form, button))) return;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  form.querySelector(".notice.error")?.remove();
  form.setAttribute("aria-busy", "true");
  forms.sending += 1;
  try {
    await send(form, button, new FormData(form, button));
  } catch {
    showError(form, "The server did not answer. Check whether it arrived, and try again.");
  }
  form.removeAttribute("aria-busy");
  forms.sending -= 1;
  forms.sent += 1;
  refresh(); // what happened meanwhile
});

document.addEventListener("keydown", (event) => {
  const { form } = event.target;
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !form) return;
  event.preventDefault();
  if (event.repeat) return;
  if (!event.shiftKey) form.requestSubmit(event.target.id === "own-input" ? byId("try-input") : null);
  else if (form.querySelector("#try-samples")) form.requestSubmit(byId("try-samples"));
  else if (form.id === "submit") showError(form, "This problem has no samples, so nothing was sent.");
});

document.addEventListener("click", (event) => {
  // By the second click of a double click, another form's button may have moved under the pointer.
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
  else if ("print" in event.target.dataset) print();
});
