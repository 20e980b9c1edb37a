order: 130
subject: Init containers and sidecars
summary: A huge init request keeps the whole pod unscheduled
timeout: 3m
end: {finding: unschedulable, age: 8s}
steps:
  - say: Init requests more than any machine has, and the app very little.
    when: {}
  - say: The scheduler reserves the larger, however briefly init runs.
    when: {finding: unschedulable}
expect:
  - say: Unschedulable
    when: {finding: unschedulable, event: FailedScheduling}
  - say: stays Pending
    when: {phase: Pending, age: 8s, container: setup, runs: 0}
published: # bigywater.tech, on Kubernetes 1.37.0
  - {say: scheduled, published: Unschedulable, measure: scheduled}
  - {say: phase, published: Pending, measure: phase}
