order: 200
subject: Memory and disk
summary: A pod overfills its emptyDir and is evicted
timeout: 5m
end: {phase: Failed, container: c, ended: 1}
steps:
  - say: The container writes 4Mi into a volume limited to 1Mi.
    when: {}
  - say: The write succeeds. The kubelet measures about once a minute.
    when: {ready: 1/1}
  - say: It evicts the pod. STATUS shows Error and hides the eviction.
    when: {finding: evicted}
expect:
  - say: evicted
    when: {finding: evicted, container: c, cause: evicted}
  - say: Failed, with no restart
    when: {phase: Failed, container: c, runs: 1}
