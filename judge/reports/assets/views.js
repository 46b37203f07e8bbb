// The standings, and a problem's heat map.

const LONG_NAME = 20;
const scoreColumn = { class: "number", descending: true };

function opener(result) {
  const title = `Open ${result.student.name}: ${result.file}`;
  const score = element("span", { class: "score" }, figure(result.score));
  const tag = result.tag ? [element("span", { class: "tag" }, result.tag)] : [];
  return button({ class: "opener", title }, () => openDetail(result), score, badge(result.verdict), ...tag);
}

function nameColumns(studentOf) {
  const column = (label, field) => ({
    label,
    class: field,
    key: (row) => studentOf(row)[field] || null,
    cell: (row) => clipped(studentOf(row)[field]),
  });
  return [column("Author", "name"), ...(students.some((student) => student.id) ? [column("Id", "id")] : [])];
}

function totalColumn(assignment, place) {
  const total = (student) => student.totals[place];
  return { label: clipped(assignment), ...scoreColumn, key: total, cell: (student) => figure(total(student)) };
}

function problemColumn(problem) {
  const own = (student) => resultOn(student, problem);
  return {
    label: clipped(problem.name),
    descending: true,
    key: (student) => own(student)?.score ?? null,
    cell: (student) => (own(student) ? opener(own(student)) : element("span", { class: "skipped" }, "skipped")),
  };
}

function unmatchedColumn() {
  const own = (student) => student.results.filter((result) => !result.problem);
  const link = (result) => button({ class: "opener" }, () => openDetail(result), clipped(result.file || "nothing"));
  return {
    label: "Unmatched",
    key: (student) => own(student)[0]?.file ?? null,
    cell: (student) => element("div", {}, ...own(student).map(link)),
  };
}

function standingsView() {
  const leading = [
    { label: "Rank", class: "number rank", key: (student) => student.rank, cell: (student) => figure(student.rank) },
    ...nameColumns((student) => student),
    { label: "Total", ...scoreColumn, key: (student) => student.total, cell: (student) => figure(student.total) },
  ];
  const unmatched = results.some((each) => !each.problem) ? [unmatchedColumn()] : [];
  const others = [...overview.assignments.map(totalColumn), ...problems.map(problemColumn), ...unmatched];
  return {
    table: new PagedTable("Standings", leading, others, students),
    printedColumns: 4,
    resultsOf: (student) => student.results,
    legend: [],
  };
}

// Long names mostly differ at their ends, so the start that they share is left out.
function shortNames(names) {
  const long = names.filter((name) => name.length > LONG_NAME);
  let shared = long.length > 1 ? long[0] : "";
  while (!long.every((name) => name.startsWith(shared) && name !== shared)) shared = shared.slice(0, -1);
  shared = shared.replace(/[^/:._ -]*$/, "");
  return names.map((name) => (shared && name.length > LONG_NAME ? `…${name.slice(shared.length)}` : name));
}

function testColumn({ name, passed, ran }, place, shortName) {
  const verdictOf = (result) => verdictOfCode.get(result.cells[place]);
  const tally = element("span", { class: "tally" }, element("b", {}, `${passed}`), muted(`${ran}`));
  return {
    label: element("span", { title: `${name}: ${passed} passed of ${ran} run` }, element("span", { class: "test-name" }, shortName), tally),
    class: "test",
    descending: true,
    key: (result) => (["SKIPPED", "JE"].includes(verdictOf(result)) ? null : result.cells[place]),
    cell: (result) => mark(verdictOf(result), `${name}: ${meanings.get(verdictOf(result))}`),
  };
}

function heatMapView(problem) {
  const leading = [
    ...nameColumns((result) => result.student),
    { label: "Result", descending: true, key: (result) => result.score, cell: opener },
  ];
  const names = shortNames(problem.tests.map((test) => test.name));
  const tests = problem.tests.map((test, place) => testColumn(test, place, names[place]));
  const codes = new Set(problem.results.flatMap((result) => [...new Set(result.cells)]));
  const legend = [...codes].sort().map((code) => verdictOfCode.get(code));
  return {
    table: new PagedTable(`Tests of ${problem.name}`, leading, tests, problem.results),
    printedColumns: 15,
    resultsOf: (result) => [result],
    legend: [
      ...legend.map((verdict) => element("li", {}, mark(verdict, verdict), meanings.get(verdict))),
      element("li", {}, "Under each test: how many passed it, over how many ran it."),
    ],
  };
}
