// The parts of a problem's page. filter.lua calls html-CLASS for a <div> of that class.
#let rule = 0.5pt + luma(150)
#let horizontalrule = line(length: 100%, stroke: rule)

// A picture is never wider than its column, nor taller than the page.
#let picture(path, width) = box(layout(room => {
  let natural = measure(image(path))
  let wanted = if width == auto { natural.width } else if type(width) == ratio { width * room.width } else { width }
  image(path, width: calc.min(wanted, room.width, 20cm * (natural.width / natural.height)))
}))

#let html-center(body) = align(center, body)
#let html-right(body) = align(right, body)
#let html-figure(body) = block(width: 100%, breakable: false, align(center, body))
#let html-caption(body) = block(above: 0.8em, text(0.9em, body))
#let html-columns(..parts) = grid(columns: (1fr,) * parts.pos().len(), gutter: 1em, align: center + horizon, ..parts)
#let html-illustrated(body, figure) = grid(
  columns: (2fr, 1fr),
  gutter: 1.2em,
  body,
  align(center, text(0.8em, { set par(justify: false); figure })),
)

#let html-limits(..limits) = block(
  width: 100%,
  inset: (bottom: 0.7em),
  stroke: (bottom: rule),
  below: 1.2em,
  limits.pos().map(box).join(h(2em)),
)

#let html-data(title, lines) = {
  block(sticky: true, below: 0.5em, strong(title))
  lines
}
#let html-wide(..halves, columns: 1fr) = block(above: 1.5em, layout(room => {
  let whole = grid(columns: columns, gutter: 1em, ..halves)
  block(breakable: measure(whole, width: room.width).height > 10cm, whole)
}))
#let html-sample = html-wide.with(columns: (1fr, 1fr))

#let html-interaction(body) = block(above: 1.5em, body)
#let html-sides(..titles) = block(sticky: true, below: 0.5em, strong(titles.pos().map(box).join(h(1fr))))
#let html-turn-read(body) = block(spacing: 0.3em, pad(right: 45%, body))
#let html-turn-write(body) = block(spacing: 0.3em, pad(left: 45%, body))
#let html-turn-pass(body) = align(center, emph(body))
#let html-footnotes(body) = block(width: 100%, inset: (top: 0.7em), stroke: (top: rule), text(0.85em, body))
