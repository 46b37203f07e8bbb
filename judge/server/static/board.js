// Fetches the scoreboard every five seconds, marks the team's own row, and scrolls it for a projector.

function setUpBoard(board) {
  const rows = () => [...board.querySelectorAll("tr[data-team]")];
  let version = board.dataset.version;

  function decorate() {
    const query = byId("find").value, hasWords = hasWordsOf(query);
    for (const row of rows()) {
      row.classList.toggle("mine", row.dataset.team === board.dataset.team);
      row.hidden = query !== "" && !hasWords(folded(row.querySelector(".team").textContent));
    }
  }

  // Each row slides from its old place to its new one.
  function show(html) {
    const before = new Map(rows().map((row) => [row.dataset.team, row.offsetTop]));
    board.innerHTML = html;
    decorate();
    if (matchMedia("(prefers-reduced-motion)").matches) return;
    const moves = rows().map((row) => [row, before.get(row.dataset.team) - row.offsetTop]);
    for (const [row, distance] of moves) {
      if (distance) row.animate({ translate: [`0 ${distance}px`, "0 0"] }, { duration: 700, easing: "ease-in-out" });
    }
  }

  async function poll() {
    try {
      const reply = document.hidden ? null : await fetch(board.dataset.source, { headers: { "If-None-Match": version } });
      if (reply?.status === 200 && !reply.redirected) {
        version = reply.headers.get("ETag");
        show(await reply.text());
      }
    } catch {
      byId("offline").hidden = false;
    }
    setTimeout(poll, 5000);
  }

  function turnPage() {
    const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
    scrollTo({ top: atEnd ? 0 : scrollY + innerHeight * 0.7, behavior: "smooth" });
  }

  byId("find").addEventListener("input", decorate);
  byId("to-mine")?.addEventListener("click", () => board.querySelector(".mine")?.scrollIntoView({ block: "center" }));
  if (document.documentElement.classList.contains("projector")) setInterval(turnPage, 10000);
  decorate();
  setTimeout(poll, 5000);
}

if (byId("board")) setUpBoard(byId("board"));
