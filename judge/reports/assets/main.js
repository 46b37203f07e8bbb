// Connects the controls.

let view;

function applyFilter() {
  const words = folded(byId("search").value).split(/\s+/);
  const verdict = byId("verdict").value;
  const wanted = (result) =>
    (!verdict || result.verdict === verdict) && words.every((word) => result.words.includes(word));
  view.table.filter((row) => view.resultsOf(row).some(wanted));
}

function viewButton(label, build) {
  let built;
  const node = button({}, open, clipped(label));
  function open() {
    view = built ??= build();
    for (const other of byId("views").children) other.setAttribute("aria-pressed", other === node);
    byId("view").replaceChildren(view.table.node);
    byId("legend").replaceChildren(...view.legend);
    applyFilter();
  }
  return node;
}

function drawHistogram() {
  const problem = problems[byId("scores-of").selectedIndex - 1];
  const scores = problem ? problem.results.map((result) => result.score) : students.map((student) => student.total);
  const maximum = problem ? problem.maxScore : problems.reduce((sum, each) => sum + each.maxScore, 0);
  byId("bars").replaceChildren(...histogram(scores.filter((score) => score !== null), maximum));
}

for (const verdict of meanings.keys()) {
  const count = results.filter((result) => result.verdict === verdict).length;
  if (count) byId("verdict").append(element("option", { value: verdict }, `${verdict} (${figure(count)})`));
}
byId("scores-of").append(...problems.map((problem) => element("option", {}, problem.name)));
byId("summary").append(...summary());
byId("views").append(
  viewButton("Standings", standingsView),
  ...problems.map((problem) => viewButton(`${problem.name} tests`, () => heatMapView(problem))),
);
byId("search").addEventListener("input", applyFilter);
byId("verdict").addEventListener("change", applyFilter);
byId("scores-of").addEventListener("change", drawHistogram);
byId("close").addEventListener("click", () => byId("detail").close());
byId("views").firstChild.click();
drawHistogram();
