order: 70
subject: Restarts and back-off
summary: The back-off stops growing at five minutes
timeout: 22m
end: {container: c, ended: 9}
steps:
  - say: The crashing container, left for a quarter of an hour.
    when: {}
  - say: The back-off doubles with each crash.
    when: {container: c, ended: 4}
  - say: Doubling 2m40s would give 5m20s. The kubelet stops at 5m.
    when: {container: c, ended: 7}
  - say: From here on every wait is five minutes.
    when: {container: c, ended: 8}
expect:
  - say: waits double
    when: {container: c, backOffs: [0s, 10s, 20s, 40s, 80s, 160s]}
  - say: then stay at 5m
    when: {container: c, backOffs: [0s, 10s, 20s, 40s, 80s, 160s, 300s, 300s]}
