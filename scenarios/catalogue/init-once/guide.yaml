order: 100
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
