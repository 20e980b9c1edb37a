apiVersion: v1
kind: Pod
metadata:
  name: liveness
  labels: {sidecar.istio.io/inject: "false"}
  annotations: {linkerd.io/inject: disabled}
spec:
  containers:
    - name: c
      image: busybox:1.36
      command:
        - sh
        - -c
        - |
          trap 'exit 0' TERM; echo serving; while :; do sleep 1; done
      livenessProbe:
        exec: {command: [sh, -c, 'echo unhealthy; false']}
        initialDelaySeconds: 2
        periodSeconds: 2
        failureThreshold: 2
      resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  nodeSelector: {kubernetes.io/os: linux}
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
