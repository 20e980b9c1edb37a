order: 50
subject: Restarts and back-off
summary: restartPolicy OnFailure retries until the first success
timeout: 3m
end: {phase: Succeeded}
steps:
  - say: The container fails twice and then exits 0.
    when: {}
  - say: Failures are restarted in the same pod, with back-off.
    when: {container: c, ended: 2}
  - say: The success is final. Of the failures, the status keeps only a count.
    when: {phase: Succeeded}
expect:
  - say: two retries
    when: {container: c, backOffs: [0s, 10s]}
  - say: Succeeded on the third run
    when: {phase: Succeeded, container: c, runs: 3, cause: completed}
