format: 1
name: Restoring Table
limits:
  time_limit: 2
  memory: 256
  output: 1
points: 100
testdata: ../../testdata/restoring-table
generate:
  - {name: secret/20-max-dense, seed: 1, size: 100, args: {shape: dense}}
  - {name: secret/21-max-rare, seed: 2, size: 100, args: {shape: rare}}
  - {name: secret/22-max-nearly-full, seed: 3, size: 100, args: {shape: nearly-full}}
