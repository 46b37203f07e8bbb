format: 1
name: AND-array
limits:
  time_limit: 1
  memory: 256
  output: 8
points: 100
testdata: ../../testdata/and-array
generate:
  - {name: secret/20-many-small, seed: 1, size: 30000, args: {shape: dense, cases: 10000}}
  - {name: secret/21-max-dense, seed: 2, size: 100000, args: {shape: dense}}
  - {name: secret/22-max-rare, seed: 3, size: 100000, args: {shape: rare}}
  - {name: secret/23-max-nearly-full, seed: 4, size: 100000, args: {shape: nearly-full}}
