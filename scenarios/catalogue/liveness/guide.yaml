order: 210
subject: Probes
summary: A failing liveness probe kills a container that exits 0
timeout: 3m
end: {container: c, ended: 4}
steps:
  - say: The process is fine, but its liveness probe always fails.
    when: {}
  - say: "It obeys SIGTERM and exits 0: only an event shows the kill."
    when: {container: c, ended: 1}
  - say: Probe kills restart at once until the back-off outgrows the run.
    when: {container: c, ended: 3}
expect:
  - say: killed by the probe, exit 0
    when: {container: c, cause: liveness, exitCode: 0}
  - say: two quick restarts, then back-off
    when: {container: c, backOffs: [0s, 0s, 10s]}
