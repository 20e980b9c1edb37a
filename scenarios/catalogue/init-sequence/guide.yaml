order: 90
subject: Init containers and sidecars
summary: Three init containers run one after another, then the app
timeout: 3m
end: {ready: 1/1}
steps:
  - say: Three init containers each log a start, sleep 2s, and log an end.
    when: {}
  - say: Each starts only when the one before has exited 0.
    when: {container: i1, ended: 1}
  - say: The kubelet takes about a second to notice each exit.
    when: {container: i2, ended: 1}
  - say: Only now does the app start. Its log (o) shows the order.
    when: {container: app, started: 1}
expect:
  - say: STATUS counts up
    when: {statuses: ['Init:0/3', 'Init:1/3', 'Init:2/3', Running]}
  - say: one at a time, in order
    when: {all: [{container: i2, after: i1}, {container: i3, after: i2}, {container: app, after: i3}]}
published: # bigywater.tech, on Kubernetes 1.37.0
  - {say: "starts, from i1's", published: "0, 2.96, 5.74, 8.75s", measure: starts}
  - {say: "Pending to Init:1/3", published: "3.5s", measure: statusAt, of: "Init:1/3"}
  - {say: "Pending to Init:2/3", published: "6.6s", measure: statusAt, of: "Init:2/3"}
  - {say: Pending to Running, published: "9.4s", measure: statusAt, of: Running}
