order: 110
subject: Init containers and sidecars
summary: An init container fails under restartPolicy Never
timeout: 3m
end: {phase: Failed}
steps:
  - say: The init container exits 1, and restartPolicy is Never.
    when: {}
  - say: One failed init fails the whole pod. The app never starts.
    when: {phase: Failed}
expect:
  - say: Failed with STATUS Init:Error
    when: {phase: Failed, statuses: ['Init:Error']}
  - say: the app never starts
    when: {phase: Failed, container: app, runs: 0}
published: # bigywater.tech, on Kubernetes 1.37.0
  - {say: phase, published: Failed, measure: phase}
  - {say: STATUS, published: "Init:Error", measure: status}
  - {say: runs of app, published: "0", measure: runs, of: app}
