// Unpacks what page_data.py wrote.

const overview = JSON.parse(byId("overview").textContent);
const verdictOfCode = new Map(overview.verdicts.map(([code, verdict]) => [code, verdict]));
const meanings = new Map(overview.verdicts.map(([, verdict, meaning]) => [verdict, meaning]));

// So that "emile" finds Émile.
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

const problems = overview.problems.map(([name, maxScore, tests]) => ({
  name,
  maxScore,
  tests: tests.map(([name, passed, ran]) => ({ name, passed, ran })),
  results: [],
}));

const results = [];
const students = overview.students.map(([rank, name, id, total, rows]) => {
  const student = { rank, name, id, total, results: [] };
  for (const [place, file, verdict, score, late, cells] of rows) {
    const problem = problems[place] ?? null;
    const words = folded(`${name} ${id} ${file}`);
    const result = { index: results.length, student, problem, file, verdict, score, late, cells, words };
    for (const list of [results, student.results, problem?.results]) list?.push(result);
  }
  return student;
});

function detailOf(result) {
  const [facts, message, failures, sources] = JSON.parse(byId("details").children[result.index].textContent);
  return { facts, message, failures, sources };
}
