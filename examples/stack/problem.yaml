name: Stack
unit_tests: [test_sample.py, test_secret.py]
file_name: stack.py
scoring: per-test
groups:
  - {name: sample, points: 0, tests: [test_sample.py]}
