name: Brackets
unit_tests: BracketsTest.java
scoring: per-test
