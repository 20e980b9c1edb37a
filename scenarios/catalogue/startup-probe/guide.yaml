order: 220
subject: Probes
summary: A slow starter is killed before it has finished starting
timeout: 3m
end: {container: c, ended: 3}
steps:
  - say: The app needs 30s to start. Its startup probe allows 6s.
    when: {}
  - say: The kubelet kills it, and it starts again from nothing.
    when: {container: c, ended: 1}
  - say: "It can never get there: the probe's allowance must grow."
    when: {container: c, ended: 3}
expect:
  - say: killed by the startup probe
    when: {container: c, cause: startup}
  - say: never ready
    when: {container: c, ended: 3, neverReady: true}
