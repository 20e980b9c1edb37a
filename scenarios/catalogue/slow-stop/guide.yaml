order: 270
subject: Starting and stopping
summary: A process ignores SIGTERM until its grace period ends
timeout: 3m
end: {deleted: true}
actions:
  - do: delete
    when: {ready: 1/1, age: 8s}
steps:
  - say: Process 1 has no handler for SIGTERM. The grace period is 10s.
    when: {}
  - say: Deletion sends SIGTERM, and nothing happens.
    when: {statuses: [Terminating]}
  - say: "After 10s comes SIGKILL: exit 137, and no OOM."
    when: {container: c, ended: 1}
expect:
  - say: killed after the grace period
    when: {finding: grace-kill, container: c, cause: stopped, exitCode: 137}
  - say: the pod is gone
    when: {deleted: true}
