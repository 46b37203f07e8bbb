name: Linked list
unit_tests: [test_sample.cpp, test_list.cpp]
file_name: list.c
compile_flags: {c: [-std=c99, -Wall, -Werror]}
memory_errors: fail
scoring: per-test
groups:
  - {name: sample, points: 0, tests: [test_sample.cpp]}
