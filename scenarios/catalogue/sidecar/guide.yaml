order: 170
subject: Init containers and sidecars
summary: A native sidecar crashes beside a healthy app
timeout: 3m
end: {container: proxy, ended: 3}
steps:
  - say: "proxy is an init container with restartPolicy Always: a sidecar."
    when: {}
  - say: It starts first and keeps running. READY counts it.
    when: {container: app, started: 1}
  - say: When it crashes, STATUS says Init:Error on a Running pod.
    when: {container: proxy, ended: 2}
expect:
  - say: READY counts the sidecar
    when: {ready: 2/2}
  - say: Init:Error while Running
    when: {statuses: [Running, 'Init:Error'], phase: Running}
  - say: the app is untouched
    when: {container: proxy, ended: 3, all: [{container: app, runs: 1}]}
