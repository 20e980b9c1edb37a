order: 120
subject: Init containers and sidecars
summary: With a small init request, the app's request decides
timeout: 3m
end: {ready: 1/1}
steps:
  - say: Init requests 10m of CPU and the app 100m.
    when: {}
  - say: "They never run together, so the pod needs the larger: 100m."
    when: {ready: 1/1}
expect:
  - say: scheduled and Running
    when: {phase: Running, ready: 1/1, untroubled: true, container: app, after: setup}
published: # bigywater.tech, on Kubernetes 1.37.0
  - {say: scheduled, published: "yes", measure: scheduled}
  - {say: phase, published: Running, measure: phase}
