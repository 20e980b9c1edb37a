order: 140
subject: Init containers and sidecars
summary: The app restarts, and its init container does not run again
timeout: 3m
end: {container: app, ended: 3}
steps:
  - say: Init and the app each add a line to a shared log.
    when: {}
  - say: The app restarts in the same pod, with the same volume.
    when: {container: app, started: 2}
  - say: The log has one setup line and three app lines.
    when: {container: app, started: 3}
expect:
  - say: setup ran once, the app three times
    when: {container: app, log: {setup-ran: 1, app-start: 3}, all: [{container: setup, runs: 1}]}
published: # bigywater.tech, on Kubernetes 1.37.0
  - {say: setup lines, published: "1", measure: logLines, of: setup-ran}
  - {say: app lines, published: "3", measure: logLines, of: app-start}
  - {say: restarts of setup, published: "0", measure: restarts, of: setup}
