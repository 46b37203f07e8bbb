args: [extra]
exit_status: 2
