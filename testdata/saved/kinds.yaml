# What scripts/save-catalogue adds to the scenarios, so that `kubectl describe` prints every kind and every sort of field.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: db, image: "busybox:1.36", command: [sleep, "3600"], volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], storageClassName: absent, resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: agent
        image: busybox:1.36
        command: [sh, -c, "httpd -p 8080\nexec sleep 3600"]
        ports: [{name: http, containerPort: 8080}]
        env: [{name: NOTE, value: "two\nName: lines"}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
        readinessProbe: {httpGet: {port: 8081, path: /ready}, periodSeconds: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: no-account}
spec:
  selector: {matchLabels: {app: no-account}}
  template:
    metadata: {labels: {app: no-account}}
    spec: {serviceAccountName: absent, containers: [{name: app, image: "busybox:1.36"}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "* * * * *"
  jobTemplate:
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: report, image: "busybox:1.36", command: [echo, sent]}]}
---
apiVersion: v1
kind: Pod
metadata: {name: elsewhere}
spec:
  nodeSelector: {disk: absent}
  tolerations: [{key: spot, operator: Equal, value: "yes", effect: NoSchedule}]
  containers: [{name: app, image: "busybox:1.36"}]
---
apiVersion: v1
kind: Pod
metadata: {name: gated}
spec:
  readinessGates: [{conditionType: example.com/registered}]
  terminationGracePeriodSeconds: 1
  containers: [{name: app, image: "busybox:1.36", command: [sleep, "3600"]}]
---
apiVersion: v1
kind: Pod
metadata: {name: held, finalizers: [example.com/hold]}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: app, image: "busybox:1.36", command: [sleep, "3600"]}]
---
apiVersion: v1
kind: Pod
metadata: {name: last-words}
spec:
  containers:
  - name: app
    image: busybox:1.36
    terminationMessagePolicy: FallbackToLogsOnError
    command: [sh, -c, "echo starting; echo 'FATAL: no licence'; echo '  Reason: expired'; exit 3"]
---
apiVersion: v1
kind: Pod
metadata: {name: no-secret}
spec:
  volumes: [{name: keys, secret: {secretName: absent}}]
  containers: [{name: app, image: "busybox:1.36", volumeMounts: [{name: keys, mountPath: /keys}]}]
