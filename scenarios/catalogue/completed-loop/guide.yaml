order: 60
subject: Restarts and back-off
summary: A container that succeeds is restarted all the same
timeout: 3m
end: {container: c, ended: 4}
steps:
  - say: The container does its work and exits 0.
    when: {}
  - say: restartPolicy Always restarts even a success.
    when: {container: c, started: 2}
  - say: "It backs off too: CrashLoopBackOff without one crash."
    when: {container: c, ended: 3}
expect:
  - say: exit 0, restarted
    when: {finding: exit-0-loop, container: c, cause: completed}
  - say: waits double
    when: {container: c, backOffs: [0s, 10s, 20s]}
