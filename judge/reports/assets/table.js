// A sortable table that draws one page of its rows.
// A column is {label, cell(row), key(row), class, descending}; it sorts by key, descending first if it says so.

const PAGE_ROWS = 50;
const collator = new Intl.Collator(undefined, { numeric: true });

// Rows without a value come last in both directions.
function sorted(rows, key, direction) {
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  return rows
    .map((row) => [key(row), row])
    .sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : direction * compare(a, b)))
    .map(([, row]) => row);
}

function drawRow(row, columns) {
  return element("tr", {}, ...columns.map((column) => element("td", { class: column.class ?? "" }, column.cell(row))));
}

class PagedTable {
  // The leading columns say whose row it is, so a print repeats them.
  constructor(caption, leading, others, rows) {
    Object.assign(this, { caption, leading, others, columns: [...leading, ...others] });
    this.rows = this.ordered = rows;
    this.headers = this.columns.map((column, index) =>
      element("th", { scope: "col", class: column.class ?? "" }, button({}, () => this.sort(index), column.label)),
    );
    this.body = element("tbody", {});
    this.status = element("span", { role: "status" });
    this.previous = button({}, () => this.show(this.page - 1), "Previous");
    this.next = button({}, () => this.show(this.page + 1), "Next");
    const head = element("thead", {}, element("tr", {}, ...this.headers));
    this.scroller = element("div", { class: "scroller" }, element("table", { "aria-label": caption }, head, this.body));
    this.scroller.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && this.reveal(target));
    const pager = element("div", { class: "pager" }, this.status, this.previous, this.next);
    this.node = element("div", {}, pager, this.scroller);
  }

  // A browser takes a cell for visible even when it lies under the names, which stay in place.
  reveal(node) {
    const hidden = node.closest("tr").querySelector(".name").getBoundingClientRect().right - node.getBoundingClientRect().left;
    if (node.closest(".name ~ *") && hidden > 0) this.scroller.scrollLeft -= hidden;
  }

  sort(index) {
    const before = this.headers[index].getAttribute("aria-sort");
    this.sortBy(index, before ? before === "ascending" : this.columns[index].descending);
  }

  sortBy(index, descending) {
    for (const header of this.headers) header.removeAttribute("aria-sort");
    this.headers[index].setAttribute("aria-sort", descending ? "descending" : "ascending");
    this.ordered = sorted(this.rows, this.columns[index].key, descending ? -1 : 1);
    this.filter(this.wanted);
  }

  filter(wanted) {
    this.wanted = wanted;
    this.matching = this.ordered.filter(wanted);
    this.show(0);
  }

  show(page) {
    const [first, count] = [page * PAGE_ROWS, this.matching.length];
    if (page < 0 || (page > 0 && first >= count)) return;
    const last = Math.min(first + PAGE_ROWS, count);
    this.page = page;
    this.body.replaceChildren(...this.matching.slice(first, last).map((row) => drawRow(row, this.columns)));
    this.status.textContent = count ? `${figure(first + 1)}–${figure(last)} of ${figure(count)}` : "Nothing matches";
    // aria-disabled, because a disabled button would lose the keyboard focus.
    this.previous.setAttribute("aria-disabled", page === 0);
    this.next.setAttribute("aria-disabled", last === count);
    this.scroller.scrollTop = 0;
  }

  // Every matching row. Paper cannot scroll, so the columns are split over as many tables as they need.
  printed(columnsPerTable) {
    const tables = [];
    for (let first = 0; first === 0 || first < this.others.length; first += columnsPerTable) {
      const columns = [...this.leading, ...this.others.slice(first, first + columnsPerTable)];
      const headers = columns.map((column) => this.printedHeader(column));
      const body = element("tbody", {});
      for (const row of this.matching) body.append(drawRow(row, columns));
      const head = element("thead", {}, element("tr", {}, ...headers));
      tables.push(element("table", {}, element("caption", {}, this.printedCaption()), head, body));
    }
    return tables;
  }

  // Without its button, which would keep Chromium from repeating it on each sheet.
  printedHeader(column) {
    const label = this.headers[this.columns.indexOf(column)].firstChild.cloneNode(true);
    return element("th", { class: column.class ?? "" }, element("span", {}, ...label.childNodes));
  }

  printedCaption() {
    const [count, all] = [this.matching.length, this.rows.length];
    return this.caption + (count < all ? ` (filtered: ${figure(count)} of ${figure(all)})` : "");
  }
}
