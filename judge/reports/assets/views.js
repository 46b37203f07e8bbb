// The standings, a problem's heat map, and the figures above them.

const BANDS = 10;
const scoreColumn = { class: "number", descending: true };

function opener(result) {
  const title = `Open ${result.student.name}: ${result.file}`;
  const score = element("span", { class: "score" }, figure(result.score));
  const late = result.late ? [muted("late")] : [];
  return button({ class: "opener", title }, () => openDetail(result), score, badge(result.verdict), ...late);
}

function nameColumns(studentOf) {
  const name = { label: "Author", key: (row) => studentOf(row).name, cell: (row) => clipped(studentOf(row).name) };
  const id = { label: "Id", key: (row) => studentOf(row).id || null, cell: (row) => clipped(studentOf(row).id) };
  return students.some((student) => student.id) ? [name, id] : [name];
}

function problemColumn(problem) {
  const own = (student) => student.results.find((result) => result.problem === problem);
  return {
    label: clipped(problem.name),
    descending: true,
    key: (student) => own(student)?.score ?? null,
    cell: (student) => (own(student) ? opener(own(student)) : ""),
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
  const columns = [
    { label: "Rank", class: "number", key: (student) => student.rank, cell: (student) => figure(student.rank) },
    ...nameColumns((student) => student),
    { label: "Total", ...scoreColumn, key: (student) => student.total, cell: (student) => figure(student.total) },
    ...problems.map(problemColumn),
    ...(results.some((result) => !result.problem) ? [unmatchedColumn()] : []),
  ];
  return { table: new PagedTable("Standings", columns, students), resultsOf: (student) => student.results, legend: [] };
}

function testColumn({ name, passed, ran }, place) {
  const verdictOf = (result) => verdictOfCode.get(result.cells[place]);
  const tally = element("span", { class: "tally" }, element("b", {}, `${passed}`), muted(`${ran}`));
  return {
    label: element("span", { title: `${name}: ${passed} passed of ${ran} run` }, clipped(name), tally),
    class: "test",
    descending: true,
    key: (result) => (verdictOf(result) === "SKIPPED" ? null : result.cells[place]),
    cell: (result) => mark(verdictOf(result), `${name}: ${meanings.get(verdictOf(result))}`),
  };
}

function heatMapView(problem) {
  const columns = [
    ...nameColumns((result) => result.student),
    { label: "Result", descending: true, key: (result) => result.score, cell: opener },
    ...problem.tests.map(testColumn),
  ];
  const codes = new Set(problem.results.flatMap((result) => [...new Set(result.cells)]));
  const legend = [...codes].sort().map((code) => verdictOfCode.get(code));
  return {
    table: new PagedTable(`Tests of ${problem.name}`, columns, problem.results),
    resultsOf: (result) => [result],
    legend: [
      ...legend.map((verdict) => element("li", {}, mark(verdict, verdict), meanings.get(verdict))),
      element("li", {}, "Under each test: how many passed it, over how many ran it."),
    ],
  };
}

// One bar for each tenth of the maximum, and one more for full marks.
function histogram(scores, maximum) {
  const counts = Array(BANDS + 1).fill(0);
  for (const score of scores) {
    // Adding 1e-5 keeps a score that was rounded down to six places in its band.
    const band = maximum ? Math.floor(((score + 1e-5) * BANDS) / maximum) : BANDS;
    counts[Math.max(0, Math.min(band, BANDS))] += 1;
  }
  const edge = (band) => figure((band * maximum) / BANDS);
  return counts.map((count, band) => {
    const bar = element("span", { class: "bar" });
    bar.style.setProperty("--share", count / Math.max(...counts, 1));
    const label = band === BANDS ? edge(band) : `${edge(band)}–<${edge(band + 1)}`;
    return element("li", {}, muted(label), bar, figure(count));
  });
}

function summary() {
  const totals = students.map((student) => student.total).filter((total) => total !== null);
  const middle = (totals.length - 1) / 2; // they are in rank order
  const figures = {
    Authors: students.length,
    Results: results.length,
    Accepted: results.filter((result) => result.verdict === "AC").length,
    "Without a score": results.filter((result) => result.score === null).length,
    "Median total": totals.length ? (totals[Math.floor(middle)] + totals[Math.ceil(middle)]) / 2 : null,
  };
  return Object.entries(figures).map(([label, value]) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, figure(value))),
  );
}
