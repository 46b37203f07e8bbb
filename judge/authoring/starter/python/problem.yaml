# yaml-language-server: $schema=problem.schema.json
format: 1
name: Two that add up
limits:
  time_limit: 1
  memory: 256
generate:
  - {name: secret/10-small, seed: 1, size: 10}
  - {name: secret/11-large, seed: 2, size: 1000}
