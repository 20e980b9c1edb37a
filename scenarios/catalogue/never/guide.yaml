order: 30
subject: Restarts and back-off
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
published: # bigywater.tech, on Kubernetes 1.37.0
  - {say: phase, published: Failed, measure: phase}
  - {say: STATUS, published: Error, measure: status}
  - {say: exit code, published: "1", measure: exitCode, of: c}
  - {say: restarts, published: "0", measure: restarts, of: c}
