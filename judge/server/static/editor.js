// The source box: a draft that survives a reload, line numbers, indenting, and files in place of typed text.

function setUpEditor(form) {
  const source = byId("source"), files = byId("files"), language = byId("language");
  const drafts = new Map([source, byId("own-input"), language].filter(Boolean).map((field) => [field, storageKey(`${form.dataset.problem}/${field.id}`)]));
  const choose = (id) => {
    if ([...language.options].some((option) => option.value === id)) language.value = id;
  };

  function numberLines() {
    byId("lines").textContent = source.value.split("\n").map((_, index) => index + 1).join("\n");
    byId("lines").scrollTop = source.scrollTop;
  }

  function restore() {
    choose(localStorage.getItem(storageKey("language")));
    for (const [field, key] of drafts) {
      const draft = localStorage.getItem(key);
      if (field === language) choose(draft);
      else if (draft !== null) field.value = draft;
    }
    numberLines();
    showFiles();
  }

  function save({ target }) {
    if (!drafts.has(target)) return;
    try {
      localStorage.setItem(drafts.get(target), target.value);
      localStorage.setItem(storageKey("language"), language.value);
      byId("saved").textContent = "Draft saved in this browser";
    } catch {
      byId("saved").textContent = "Not saved: this browser's storage is full";
    }
  }

  function showFiles() {
    const names = [...files.files].map((file) => file.name);
    byId("editor").hidden = names.length > 0;
    byId("chosen").hidden = names.length === 0;
    byId("chosen-names").textContent = names.join(", ");
    if (!names.length) return;
    // With none that fits, as for a zip, the server tells the language from the files.
    const fits = (option) => option.dataset.extensions?.split(" ").some((end) => names.some((name) => name.toLowerCase().endsWith(end)));
    if (!fits(language.selectedOptions[0])) choose([...language.options].find(fits)?.value ?? "");
  }

  // A trial's card grows when its output arrives, so it is followed until then, unless its author has gone on typing.
  let awaitsTrial = false;
  function reveal(id) {
    byId(id)?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    if (byId(id)?.hasAttribute("data-finished")) awaitsTrial = false;
  }

  function dropFiles() {
    files.value = "";
    showFiles();
    choose(localStorage.getItem(drafts.get(language)) ?? localStorage.getItem(storageKey("language")));
  }

  // execCommand is the only way to insert text that Undo knows about.
  const insert = (text) => document.execCommand(text ? "insertText" : "delete", false, text);

  function indent(outwards) {
    const { value, selectionStart: from, selectionEnd: to } = source;
    if (from === to && !outwards) return insert("    ");
    const start = value.slice(0, from).lastIndexOf("\n") + 1;
    const lines = value.slice(start, to);
    const moved = outwards ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^(?=.)/gm, "    ");
    if (moved === lines) return;
    source.setSelectionRange(start, to);
    insert(moved);
    if (from !== to) source.setSelectionRange(start, start + moved.length);
  }

  // Tab indents only once something has been typed or clicked, and not after Escape, so the keyboard is never trapped.
  let editing = false;
  source.addEventListener("blur", () => (editing = false));
  source.addEventListener("click", () => (editing = true));
  source.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.key === "Shift") return;
    if (event.key !== "Tab") editing = event.key !== "Escape";
    if (event.key === "Tab" && editing) {
      event.preventDefault();
      indent(event.shiftKey);
    } else if (event.key === "Enter") {
      event.preventDefault();
      const before = source.value.slice(0, source.selectionStart);
      insert("\n" + before.slice(before.lastIndexOf("\n") + 1).match(/^[ \t]*/)[0]);
    }
  });
  source.addEventListener("input", numberLines);
  source.addEventListener("scroll", () => (byId("lines").scrollTop = source.scrollTop));
  form.addEventListener("input", save);
  language.addEventListener("change", save);
  form.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  form.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    files.files = event.dataTransfer.files;
    showFiles();
  });
  form.addEventListener("sent", ({ detail: button }) => {
    const isTrial = button?.hasAttribute("formaction") || !byId("sending");
    form.classList.toggle("submitted", !isTrial);
    if (!isTrial) dropFiles();
    awaitsTrial = isTrial;
    reveal(isTrial ? "trial" : "latest");
  });
  form.addEventListener("input", () => (awaitsTrial = false));
  document.addEventListener("updated", () => awaitsTrial && reveal("trial"));
  files.addEventListener("click", dropFiles); // or choosing the same file again would be no change
  files.addEventListener("change", showFiles);
  byId("drop-files").addEventListener("click", dropFiles);
  // The same problem may be open in another tab.
  addEventListener("storage", ({ key }) => key === drafts.get(source) && restore());
  addEventListener("pageshow", showFiles); // Back may bring the chosen files back
  restore();
}

if (byId("submit")) setUpEditor(byId("submit"));
