order: 230
subject: Probes
summary: Readiness comes and goes, and nothing restarts
timeout: 3m
end: {container: c, flaps: 2, age: 40s}
steps:
  - say: The readiness probe fails for 8s, passes for 8s, and so on.
    when: {}
  - say: "Ready: a Service would send it traffic now."
    when: {ready: 1/1}
  - say: Not ready again. STATUS says Running throughout.
    when: {container: c, flaps: 1}
expect:
  - say: readiness flaps
    when: {finding: flapping}
  - say: no restart
    when: {container: c, flaps: 2, runs: 1}
