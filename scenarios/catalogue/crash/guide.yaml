order: 10
subject: Restarts and back-off
summary: A container exits 1, and the waits between restarts double
timeout: 10m
end: {container: c, ended: 7}
steps:
  - say: One container prints a line, sleeps for a second and exits 1.
    when: {}
  - say: The first restart is immediate.
    when: {container: c, started: 2}
  - say: "Now the kubelet backs off: 10s, plus its own lateness."
    when: {container: c, ended: 2}
  - say: "Each crash doubles the back-off: 20s, 40s, 1m20s, 2m40s."
    when: {container: c, ended: 3}
  - say: STATUS says Error or CrashLoopBackOff; the wait is the same one.
    when: {container: c, ended: 5}
  - say: Six restarts, and nearly all of the time went on waiting.
    when: {container: c, started: 7}
expect:
  - say: first restart at once
    when: {container: c, backOffs: [0s]}
  - say: waits double
    when: {container: c, backOffs: [0s, 10s, 20s, 40s, 80s, 160s]}
  - say: phase stays Running
    when: {container: c, started: 7, phase: Running}
published: # bigywater.tech, on Kubernetes 1.37.0
  - {say: waits, published: "1, 14, 26, 45, 83, 161s", measure: waits, of: c}
  - {say: run 0 to run 6, published: "336s", measure: lastStart, of: c}
  - {say: STATUS mostly, published: Error, measure: usualStatus}
  - {say: BackOff events, published: "8", measure: eventCount, of: BackOff}
