order: 280
subject: Workloads
summary: A typo is rolled out to a Deployment, and then rolled back
timeout: 4m
end: {revision: 3, outcome: complete, age: 12s}
actions:
  - do: patch
    when: {revision: 1, outcome: complete, age: 15s}
    patch: |
      spec: {template: {spec: {containers: [{name: app, env: [{name: DB_HOST, value: bd}]}]}}}
  - do: patch
    when: {revision: 2, container: app, ended: 3, age: 32s}
    patch: |
      spec: {template: {spec: {containers: [{name: app, env: [{name: DB_HOST, value: db}]}]}}}
steps:
  - say: Revision 1 of a Deployment starts two pods.
    when: {}
  - say: A typo in a variable makes revision 2, and one old pod makes way.
    when: {revision: 2}
  - say: The new pods never get ready, so the last old one is kept serving.
    when: {revision: 2, container: app, ended: 2}
  - say: Going back gives the first ReplicaSet a new number, 3.
    when: {revision: 3}
  - say: Both pods are ready again. Revision 2's failures stay on the timeline.
    when: {revision: 3, outcome: complete}
expect:
  - say: the change is named
    when: {problem: crash-loop, changed: "containers[app].env[DB_HOST]"}
  - say: an old pod serves
    when: {revision: 2, problem: crash-loop, serving: 1}
  - say: the rollback completes
    when: {revision: 3, rollback: true, outcome: complete}
