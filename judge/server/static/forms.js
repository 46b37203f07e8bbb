// Sends forms without leaving the page, so that a refusal or a lost connection loses nothing that was typed.

function showError(form, text) {
  if (!form.isConnected) return toast(text, "WA"); // a refresh has replaced it
  const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent: text });
  form.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

async function send(form, button) {
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const reply = await fetch(action, { method: "POST", body: new FormData(form, button), headers: { "X-Refresh": "1" } });
  const page = parse(await reply.text());
  if (!reply.ok) return showError(form, page.getElementById("problem")?.textContent ?? `The server answered ${reply.status}.`);
  if (reply.redirected && new URL(reply.url).pathname !== location.pathname) return location.assign(reply.url);
  if (!("keep" in form.dataset)) form.reset();
  update(page);
  form.dispatchEvent(new CustomEvent("sent", { detail: button }));
  byId("new-login")?.scrollIntoView({ block: "nearest" });
  refresh(); // what happened while the reply was on its way
  if (form.dataset.done) toast(form.dataset.done, "AC");
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.querySelector(".notice.error")?.remove();
  form.ariaBusy = "true";
  try {
    await send(form, event.submitter);
  } catch {
    showError(form, "The server did not answer, or a chosen file has changed. Check whether it arrived, and try again.");
  }
  form.ariaBusy = null;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.form) {
    event.preventDefault();
    const { form } = event.target;
    const trial = event.shiftKey || event.target.id === "own-input";
    form.requestSubmit(trial ? form.querySelector(event.shiftKey ? "#try-samples" : "#try-input") : null);
  }
});

document.addEventListener("click", (event) => {
  if ("print" in event.target.dataset) print();
});
