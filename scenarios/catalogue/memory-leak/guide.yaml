order: 190
subject: Memory and disk
summary: A slow leak, seen coming if the cluster has metrics-server
timeout: 8m
end: {container: cache, ended: 2}
steps:
  - say: The process keeps half a megabyte more each second, under a 64Mi limit.
    when: {}
  - say: Four samples lie on a line, so the kill can be foretold.
    when: {finding: memory-growth}
  - say: The kernel kills it. The last sample is below the limit; it is no peak.
    when: {container: cache, ended: 1}
  - say: The second run dies at the same age. That is how a leak looks.
    when: {container: cache, ended: 2}
expect:
  - say: OOMKilled after a minute or more
    when: {container: cache, cause: oom, age: 1m}
  - say: and again
    when: {container: cache, cause: oom, ended: 2}
