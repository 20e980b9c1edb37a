order: 80
subject: Restarts and back-off
summary: Ten minutes of running clears the back-off
timeout: 16m
end: {container: c, ended: 6}
steps:
  - say: The container crashes three times, then runs for over ten minutes.
    when: {}
  - say: The next back-off would be 40s. This run lasts 10m20s.
    when: {container: c, started: 4}
  - say: "After ten minutes the kubelet forgets: the restart is immediate."
    when: {container: c, started: 5}
expect:
  - say: waits double
    when: {container: c, backOffs: [0s, 10s, 20s]}
  - say: the long run resets them
    when: {container: c, backOffs: [0s, 10s, 20s, 0s, 10s]}
