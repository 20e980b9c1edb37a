order: 20
subject: Restarts and back-off
summary: One container serves while another crashes beside it
timeout: 10m
end: {container: bad, ended: 7}
steps:
  - say: "Two containers: good serves, bad exits 2 at once."
    when: {}
  - say: READY is 1/2, and STATUS speaks only of the one that failed.
    when: {container: bad, ended: 2}
  - say: "Back-off is per container: good is never touched."
    when: {container: bad, ended: 4}
  - say: Six restarts of bad, and good is still in its first run.
    when: {container: bad, started: 7}
expect:
  - say: Running with READY 1/2
    when: {ready: 1/2, phase: Running, container: bad, ended: 2, exitCode: 2}
  - say: bad restarts 6 times, good never
    when: {container: bad, started: 7, all: [{container: good, runs: 1}]}
published: # bigywater.tech, on Kubernetes 1.37.0
  - {say: READY, published: "1/2", measure: ready}
  - {say: restarts of bad, published: "6", measure: restarts, of: bad}
  - {say: restarts of good, published: "0", measure: restarts, of: good}
