-- A <div> with one of these classes becomes a call of the function html-CLASS in parts.typ.
local takes_body = pandoc.List({
  "center", "right", "figure", "caption", "footnotes", "interaction", "turn-read", "turn-write", "turn-pass",
})
local takes_each_child = pandoc.List({ "limits", "sample", "wide", "data", "sides", "columns", "illustrated" })

local function call(class, arguments)
  local blocks = pandoc.Blocks({})
  for index, argument in ipairs(arguments) do
    blocks:insert(pandoc.RawBlock("typst", index == 1 and "#html-" .. class .. "[" or "]["))
    blocks:extend(argument.t == "Div" and argument.content or { argument })
  end
  blocks:insert(pandoc.RawBlock("typst", "]"))
  return pandoc.Div(blocks)
end

local function convert_div(div)
  local class = div.classes[1]
  if takes_body:includes(class) then return call(class, { div }) end
  if takes_each_child:includes(class) then return call(class, div.content) end
end

local function convert_span(span)
  if span.classes[1] == "typst" then return pandoc.RawInline("typst", pandoc.utils.stringify(span)) end
  return span.content
end

local function convert_table(table)
  if #table.colspecs == 0 then return {} end
  table.classes = { "typst:no-figure" }
  for _, row in ipairs(table.head.rows) do
    for _, cell in ipairs(row.cells) do
      cell.contents = cell.contents:walk({ Plain = function(text) return pandoc.Plain(pandoc.Strong(text.content)) end })
    end
  end
  for _, column in ipairs(table.colspecs) do column[2] = nil end
  return table
end

-- pandoc leaves some of Typst's shorthands unescaped, so `--` would be printed as a dash.
local function escape(word)
  return pandoc.RawInline("typst", (word.text:gsub("[!-/:-@[-`{-~]", "\\%0"))) -- all of ASCII's punctuation
end

local function unwrap(div)
  return div.content
end

-- In the first pass, each child of a <div> is still one block, and a formula's text is still as it was written.
return { { Div = convert_div, Span = convert_span, Table = convert_table }, { Div = unwrap, Str = escape } }
