// Which results the Find box asks for.

const searched = new Map(students.map((each) => [each, folded(`${each.name} ${each.plainName} ${each.id}`)]));

// An id wins over a name, and a name over a file: 101 finds that student, and not every file under CS101/.
function finder(query) {
  const hasWords = hasWordsOf(query), id = folded(query).trim();
  const ways = [
    (result) => result.student.id && folded(result.student.id) === id,
    (result) => hasWords(searched.get(result.student)),
    (result) => hasWords(`${searched.get(result.student)} ${folded(result.file)}`),
  ];
  return ways.find((way) => results.some(way)) ?? (() => false);
}
