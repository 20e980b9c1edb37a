order: 30
summary: With restartPolicy Never a crash is final
timeout: 3m
end: {phase: Failed}
steps:
  - say: The crashing container again, now with restartPolicy Never.
    when: {}
  - say: "No restart and no back-off: the pod has Failed for good."
    when: {phase: Failed}
expect:
  - say: Failed with STATUS Error
    when: {phase: Failed, statuses: [Error]}
  - say: one run, exit 1
    when: {phase: Failed, container: c, runs: 1, exitCode: 1}
