format: 1
name: DEATHSTAR
limits:
  time_limit: 1
  memory: 256
  output: 1
scoring: per-test
points: 100
testdata: ../../testdata/deathstar
generate:
  - {name: secret/20-max-dense, seed: 1, size: 1000, args: {shape: dense}}
  - {name: secret/21-max-rare, seed: 2, size: 1000, args: {shape: rare}}
  - {name: secret/22-max-nearly-full, seed: 3, size: 1000, args: {shape: nearly-full}}
