// Unpacks what page.py wrote.

const overview = JSON.parse(byId("overview").textContent);
const verdictOfCode = new Map(overview.verdicts.map(([code, verdict]) => [code, verdict]));
const meanings = new Map(overview.verdicts.map(([, verdict, meaning]) => [verdict, meaning]));
meanings.set("ABSENT", "nothing was handed in");
meanings.set("NO_FILE", "marked by hand, with no file");
const hasFile = (result) => !["ABSENT", "NO_FILE"].includes(result.verdict);

const problems = overview.problems.map(([name, maxScore, tests]) => ({
  name,
  maxScore,
  tests: tests.map(([name, passed, ran]) => ({ name, passed, ran })),
  results: [],
}));

const results = [];
const students = overview.students.map(([rank, name, id, plainName, total, totals, rows]) => {
  const student = { rank, name, id, plainName, total, totals, results: [] };
  for (const [place, file, verdict, score, tag, cells, notes] of rows) {
    const problem = problems[place] ?? null;
    const result = { index: results.length, student, problem, file, verdict, score, tag, cells, notes };
    for (const list of [results, student.results, problem?.results]) list?.push(result);
  }
  return student;
});

const resultOn = (student, problem) => student.results.find((result) => result.problem === problem);
const sameSources = overview.sameSources.map(([place, authors]) => ({
  problem: problems[place],
  results: authors.map((index) => resultOn(students[index], problems[place])),
}));

function detailOf(result) {
  const [facts, message, failures, sources] = JSON.parse(byId("details").children[result.index].textContent);
  return { facts, message, failures, sources };
}
