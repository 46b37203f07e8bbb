# yaml-language-server: $schema=problem.schema.json
format: 1
name: Two that add up
limits:
  time_limit: auto
  memory: 256
groups:
  - {name: two, points: 10, validator_args: {max_n: 2}}
  - {name: sorted, points: 30, validator_args: {ordered: true}}
  - {name: full, points: 60, tests: [secret]}
generate:
  - {name: secret/two/random, run: "list.cpp 2 1000 any {seed}", count: 2}
  - {name: secret/sorted/random, run: "list.cpp 1000 1000 sorted {seed}", count: 3}
  - {name: secret/full/small, run: "list.cpp 10 1000 any {seed}", count: 3}
  - {name: secret/full/large, run: "list.cpp 1000 1000 any {seed}", count: 2}
