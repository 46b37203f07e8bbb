// How the class page and the scoreboard match what is typed: in any order, and without case, accents or apostrophes.

// These letters have no accent that Unicode could take off.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

function folded(text) {
  const bare = text.replaceAll("´", "").normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'`‘’]/g, "");
  return bare.replace(/[^\0-\x7f]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

// Gives a test of a folded text.
function hasWordsOf(query) {
  const words = folded(query).split(/[\s,]+/);
  return (text) => words.every((word) => text.includes(word));
}
