// The figures above the tables, and the lists below them.

const BANDS = 10;

function bar(share) {
  const node = element("span", { class: "bar" });
  node.style.setProperty("--share", share);
  return node;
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
    const title = band === BANDS ? "full marks" : `from ${edge(band)} to below ${edge(band + 1)}`;
    const label = edge(band) + (band === BANDS ? "" : "+");
    return element("li", { title }, muted(label), bar(count / Math.max(...counts, 1)), figure(count));
  });
}

function summary() {
  const totals = students.map((student) => student.total).filter((total) => total !== null);
  const middle = (totals.length - 1) / 2; // they are in rank order
  const submissions = results.filter(hasFile);
  const tile = (label, ...value) => element("div", {}, element("dt", {}, label), element("dd", {}, ...value));
  const share = (label, all, noun, isCounted) =>
    tile(label, figure(all.filter(isCounted).length), " ", muted(`of ${figure(all.length)} ${noun}${all.length === 1 ? "" : "s"}`));
  return [
    tile("Students", figure(students.length)),
    share("Absent", students, "student", (student) => student.results.every((result) => result.verdict === "ABSENT")),
    tile("Median total", figure(totals.length ? (totals[Math.floor(middle)] + totals[Math.ceil(middle)]) / 2 : null)),
    share("Accepted", submissions, "submission", (result) => result.verdict === "AC"),
    share("Not judged", submissions, "submission", (result) => result.score === null),
  ];
}

function mostFailedTests(openTest) {
  return overview.mostFailed.map(([index, place]) => {
    const problem = problems[index], { name, passed, ran } = problem.tests[place];
    const label = problems.length > 1 ? `${problem.name}: ${name}` : name;
    const link = button({ class: "opener" }, () => openTest(problem, place), clipped(label));
    const count = element("span", {}, element("b", {}, figure(ran - passed)), muted(` of ${figure(ran)} who ran it`));
    return element("li", {}, link, count, bar((ran - passed) / ran));
  });
}

function studentLink(result) {
  return button({ class: "opener" }, () => openDetail(result), clipped(result.student.name));
}

function notes() {
  const noted = results.filter((result) => result.notes.length);
  noted.sort((a, b) => collator.compare(a.student.name, b.student.name));
  return noted.map((result) => {
    const subject = result.problem?.name ?? result.file;
    return element("li", {}, studentLink(result), `, ${subject}: ${result.notes.join(", ")}`);
  });
}

function sameSourceGroups() {
  return sameSources.map(({ problem, results }) =>
    element("li", {}, `${problem.name}: `, ...results.flatMap((result) => ["; ", studentLink(result)]).slice(1)),
  );
}
