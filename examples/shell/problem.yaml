name: A small shell
languages: [c, cpp]
make: shell
limits: {processes: 8}
scoring: per-test
