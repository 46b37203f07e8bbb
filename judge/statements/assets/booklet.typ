#import "parts.typ": rule
#let contents = json(bytes(sys.inputs.contents))

#set document(title: contents.title)
#set page(paper: "a4", margin: (x: 2.2cm, y: 2.4cm))
#set text(size: 11pt, hyphenate: false)
#set par(justify: true)
#set smartquote(enabled: false)
#set list(indent: 0.8em)
#set enum(indent: 0.8em)
#set table(stroke: rule)
#show table: set par(justify: false)
#show heading.where(level: 1): set text(20pt)
#show heading: set block(above: 1.3em, below: 0.8em)
#show link: underline
#show quote.where(block: true): set pad(x: 2em)
#show raw: set text(9.5pt)
#show raw.where(block: true): lines => {
  set par(justify: false, leading: 0.5em)
  show regex("\S{60,}"): word => word.text.clusters().map(box).join() // so that it can be broken
  align(left, block(width: 100%, inset: 0.6em, stroke: rule, fill: luma(248), lines))
}

#if contents.cover {
  v(20%)
  align(center, text(28pt, strong(contents.title)))
  v(2cm)
  let entries = contents.problems.enumerate().map(((number, problem)) => (
    strong(problem.label),
    problem.title,
    context counter(page).at(label("problem-" + str(number))).first(),
  ))
  align(center, text(13pt, grid(columns: 3, gutter: 1em, align: (left, left, right), ..entries.flatten())))
}

#for (number, problem) in contents.problems.enumerate() {
  let start = [#metadata(none)#label("problem-" + str(number))]
  for own in range(problem.pages) {
    let whole = image(str(number) + ".pdf", page: own + 1, width: 100%, height: 100%, fit: "contain")
    page(margin: 0pt, if own == 0 { start } + whole)
  }
  if problem.pages == 0 {
    let name = if contents.cover [#contents.title #h(1fr) #problem.label. #problem.title]
    page(header: text(9pt, name), numbering: "1", start + include str(number) + ".typ")
  }
}
