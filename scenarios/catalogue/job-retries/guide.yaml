order: 290
subject: Workloads
summary: A Job makes a new pod for each attempt, and then gives up
timeout: 4m
end: {outcome: failed}
steps:
  - say: A Job with backoffLimit 2 may make three attempts.
    when: {}
  - say: The pod has failed and the Job has not. Its controller waits 10s.
    when: {life: 1, phase: Failed}
  - say: Each attempt is a new pod, so RESTARTS stays at 0.
    when: {life: 2}
  - say: The wait doubled to 20s before the last attempt.
    when: {life: 3}
  - say: Only now has the Job failed. Its pods stay, with their logs.
    when: {outcome: failed}
expect:
  - say: one failure is not the end
    when: {life: 1, phase: Failed, outcome: progressing}
  - say: three pods
    when: {life: 3, container: import, runs: 1, exitCode: 3}
  - say: the Job fails
    when: {problem: job-failed}
