// Connects the controls.

let view;

function applyFilter() {
  const isFound = finder(byId("search").value);
  const verdict = byId("verdict").value;
  const wanted = (result) => (!verdict || result.verdict === verdict) && isFound(result);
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

// Opens the problem's heat map with everyone in it, and those who failed the test first.
function openTest(problem, place) {
  byId("search").value = byId("verdict").value = "";
  byId("views").children[problems.indexOf(problem) + 1].click();
  const index = view.table.leading.length + place;
  view.table.sortBy(index, true);
  view.table.headers[index].firstChild.focus();
}

function fillList(id, items) {
  for (const item of items) byId(id).append(item);
  byId(id).parentNode.hidden = !items.length;
}

function drawHistogram() {
  const problem = problems[byId("scores-of").selectedIndex - 1];
  const scores = problem ? problem.results.map((result) => result.score) : students.map((student) => student.total);
  const maximum = problem ? problem.maxScore : problems.reduce((sum, each) => sum + each.maxScore, 0);
  byId("bars").replaceChildren(...histogram(scores.filter((score) => score !== null), maximum));
}

for (const verdict of meanings.keys()) {
  const count = results.filter((result) => result.verdict === verdict).length;
  const label = `${verdictName(verdict)} (${figure(count)})`;
  if (count) byId("verdict").append(element("option", { value: verdict }, label));
}
byId("scores-of").append(...problems.map((problem) => element("option", {}, problem.name)));
byId("summary").append(...summary());
fillList("most-failed", mostFailedTests(openTest));
fillList("notes", notes());
fillList("same-sources", sameSourceGroups());
byId("views").append(
  viewButton("Standings", standingsView),
  ...problems.map((problem) => viewButton(`${problem.name} tests`, () => heatMapView(problem))),
);
byId("search").addEventListener("input", applyFilter);
byId("verdict").addEventListener("change", applyFilter);
byId("scores-of").addEventListener("change", drawHistogram);
byId("close").addEventListener("click", () => byId("detail").close());
// After Back or a reload, a browser may fill the controls in again with no event of theirs.
addEventListener("pageshow", () => {
  applyFilter();
  drawHistogram();
});
addEventListener("beforeprint", () => byId("printed").replaceChildren(...view.table.printed(view.printedColumns)));
addEventListener("afterprint", () => byId("printed").replaceChildren());
byId("views").firstChild.click();
drawHistogram();
