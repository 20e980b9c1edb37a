order: 160
subject: Init containers and sidecars
summary: activeDeadlineSeconds runs out during init
timeout: 3m
end: {phase: Failed, container: setup, ended: 1}
steps:
  - say: Init needs ten minutes. The pod's deadline is 15s.
    when: {}
  - say: The deadline counts init time too. STATUS does not name it.
    when: {phase: Failed}
expect:
  - say: init is stopped at the deadline
    when: {finding: deadline, container: setup, cause: deadline}
  - say: the app never starts
    when: {phase: Failed, container: app, runs: 0}
