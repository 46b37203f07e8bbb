// Which results the Find box asks for.

// A student's plainName already has Ł as L. This handles what is typed, so that "Łukasz" and "O'Brien" match too.
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f'`‘’]/g, "").toLowerCase();
const searched = new Map(students.map((each) => [each, folded(`${each.name} ${each.plainName} ${each.id}`)]));

// An id wins over a name, and a name over a file: 101 finds that student, and not every file under CS101/.
function finder(query) {
  const words = folded(query).trim().split(/\s+/);
  const hasWords = (text) => words.every((word) => text.includes(word));
  const ways = [
    (result) => result.student.id && folded(result.student.id) === words.join(" "),
    (result) => hasWords(searched.get(result.student)),
    (result) => hasWords(`${searched.get(result.student)} ${folded(result.file)}`),
  ];
  return ways.find((way) => results.some(way)) ?? (() => false);
}
