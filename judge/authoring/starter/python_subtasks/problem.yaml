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
  - {name: secret/two/random, size: 2, count: 2}
  - {name: secret/sorted/random, size: 1000, args: {ordered: true}, count: 3}
  - {name: secret/full/random, size: 1000, count: 3}
