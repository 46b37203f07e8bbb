# yaml-language-server: $schema=problem.schema.json
format: 1
name: Two that add up
limits:
  time_limit: 1
  memory: 256
generate:
  - {name: secret/10-small, run: "list.cpp 10 1000 any {seed}", count: 3}
  - {name: secret/11-large, run: "list.cpp 1000 1000 any {seed}", count: 2}
