# What `judge verify` expects of each solution to a subtask.
partially_accepted/first_two.*:
  score: 10
partially_accepted/two_pointers.*:
  score: 40
  sorted: {permitted: [AC]}
  full: {required: [WA]}
