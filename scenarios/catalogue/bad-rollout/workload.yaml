apiVersion: apps/v1
kind: Deployment
metadata:
  name: bad-rollout
spec:
  replicas: 2
  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}
  selector: {matchLabels: {app: bad-rollout}}
  template:
    metadata:
      labels: {app: bad-rollout, sidecar.istio.io/inject: "false"}
      annotations: {linkerd.io/inject: disabled}
    spec:
      containers:
        - name: app
          image: busybox:1.36
          env: [{name: DB_HOST, value: db}]
          command:
            - sh
            - -c
            - |
              trap 'exit 0' TERM
              echo connecting; sleep 1
              [ "$DB_HOST" = db ] || { echo "FATAL cannot resolve the database's host"; exit 1; }
              httpd -p 8080 -h /etc; echo listening
              while :; do sleep 1; done
          readinessProbe: {tcpSocket: {port: 8080}, initialDelaySeconds: 2, periodSeconds: 2}
          resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      terminationGracePeriodSeconds: 3
      nodeSelector: {kubernetes.io/os: linux}
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
