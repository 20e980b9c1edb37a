order: 40
subject: Restarts and back-off
summary: Deleting and recreating a pod starts its back-off over
timeout: 5m
end: {life: 2, container: c, ended: 4}
actions:
  - do: recreate
    when: {life: 1, container: c, ended: 4, statuses: [Error]}
steps:
  - say: The pod crashes until its back-off has grown to 40s.
    when: {}
  - say: Now it is deleted and created again under the same name.
    when: {life: 1, container: c, ended: 4}
  - say: A new UID is a new pod to the kubelet, with no back-off yet.
    when: {life: 2}
  - say: "The waits start over: none, 10s, 20s."
    when: {life: 2, container: c, started: 3}
expect:
  - say: the first pod backs off
    when: {life: 1, container: c, backOffs: [0s, 10s, 20s]}
  - say: the new pod starts over
    when: {life: 2, container: c, backOffs: [0s, 10s, 20s]}
published: # bigywater.tech, on Kubernetes 1.37.0
  - {say: the new pod's waits, published: "0, 14, 27s", measure: waits, of: c}
