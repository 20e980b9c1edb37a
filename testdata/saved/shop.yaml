# The incident that scripts/save-incident stages. The app dies unless DB_URL is right.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 2
      initContainers:
      - {name: migrate, image: "busybox:1.36", command: [sh, -c, echo migrated]}
      containers:
      - name: app
        image: busybox:1.36
        env: [{name: DB_URL, value: "postgres://db"}]
        resources: {limits: {memory: 64Mi}}
        readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
        command:
        - sh
        - -c
        - |
          trap "exit 0" TERM
          echo starting
          case $DB_URL in *//db) ;; *) sleep 1; echo "FATAL cannot resolve the database"; echo bye; exit 1 ;; esac
          httpd -p 8080
          while :; do sleep 1; done
---
apiVersion: v1
kind: Pod
metadata: {name: cache, labels: {app: cache}}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: cache, image: "busybox:1.36", command: [sleep, "3600"]}]
