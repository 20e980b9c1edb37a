order: 180
subject: Memory and disk
summary: A container outgrows its memory limit
timeout: 3m
end: {container: c, ended: 3}
steps:
  - say: The process takes memory without end, under a 32Mi limit.
    when: {}
  - say: The kernel kills it. The reason OOMKilled is the proof, not 137.
    when: {container: c, ended: 1}
  - say: An OOM kill backs off like any other crash.
    when: {container: c, ended: 2}
expect:
  - say: OOMKilled, exit 137
    when: {container: c, cause: oom, exitCode: 137}
  - say: it backs off
    when: {container: c, backOffs: [0s, 10s]}
