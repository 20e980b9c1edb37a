order: 100
subject: Init containers and sidecars
summary: An init container fails twice, then passes
timeout: 3m
end: {ready: 1/1}
steps:
  - say: The init container counts its attempts and passes on the third.
    when: {}
  - say: Init containers back off like any other, and the app waits.
    when: {container: flaky, ended: 2}
  - say: It passed, so the app starts. RESTARTS forgets the failures.
    when: {container: app, started: 1}
expect:
  - say: init passes on its third run
    when: {container: flaky, runs: 3, cause: completed, backOffs: [0s, 10s]}
  - say: the app starts only then
    when: {container: app, after: flaky}
published: # bigywater.tech, on Kubernetes 1.37.0
  - {say: "Pending to Init:Error", published: "1.8s", measure: statusAt, of: "Init:Error"}
  - {say: "Pending to Init:CrashLoopBackOff", published: "12.8s", measure: statusAt, of: "Init:CrashLoopBackOff"}
  - {say: Pending to Running, published: "14.1s", measure: statusAt, of: Running}
  - {say: restarts of flaky, published: "2", measure: restarts, of: flaky}
