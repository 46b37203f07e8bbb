// One submission: why it failed, and its source.

const prose = (text) => (text ? [element("pre", { class: "message" }, text)] : []);

function failureSection([name, verdict, message, excerpts]) {
  const figures = excerpts.map(([label, body]) =>
    element("figure", {}, element("figcaption", {}, label), element("pre", {}, body)),
  );
  const heading = element("h3", {}, badge(verdict), " ", name);
  return element("article", {}, heading, ...prose(message), element("div", { class: "evidence" }, ...figures));
}

function sourceSection([name, text, leftOut]) {
  const lines = text.replace(/\n$/, "").split("\n");
  const gutter = element("pre", { class: "muted", "aria-hidden": true }, lines.map((_, at) => at + 1).join("\n"));
  const listing = element("div", { class: "listing" }, gutter, element("pre", { tabindex: 0 }, text));
  const rest = leftOut ? [element("p", {}, muted(`${leftOut} more is left out of this page.`))] : [];
  return element("article", {}, element("h3", {}, name), listing, ...rest);
}

function openDetail(result) {
  const { student, problem, verdict, score } = result;
  const { facts, message, failures, sources } = detailOf(result);
  const [decisive, ...others] = failures.map(failureSection);
  const points = score === null ? "no score" : `${figure(score)} / ${figure(problem?.maxScore ?? null)}`;
  const parts = [
    element("p", {}, badge(verdict), ` ${meanings.get(verdict)}, `, element("strong", {}, points)),
    ...result.notes.map((note) => element("p", { class: "note" }, note)),
    element("p", {}, muted([student.id, result.file, ...facts].filter(Boolean).join(" · "))),
    ...prose(hasFile(result) ? message : ""),
  ];
  if (decisive) parts.push(decisive);
  if (others.length) {
    parts.push(element("details", {}, element("summary", {}, `Other failed tests (${others.length})`), ...others));
  }
  parts.push(...(sources.length ? sources.map(sourceSection) : [element("p", {}, muted("No source is stored."))]));
  byId("detail-title").textContent = `${student.name} · ${problem?.name ?? "no problem"}`;
  byId("detail-body").replaceChildren(...parts);
  byId("detail").showModal();
  byId("detail").scrollTop = 0;
}
