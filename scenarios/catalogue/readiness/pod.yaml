apiVersion: v1
kind: Pod
metadata:
  name: readiness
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
          trap 'exit 0' TERM
          while :; do
            echo down; rm -f /work/up; sleep 8 & wait
            echo up; touch /work/up; sleep 8 & wait
          done
      readinessProbe:
        exec: {command: [sh, -c, 'test -f /work/up || { echo backend is down; false; }']}
        periodSeconds: 2
        failureThreshold: 1
      volumeMounts: [{name: work, mountPath: /work}]
      resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  volumes: [{name: work, emptyDir: {}}]
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  nodeSelector: {kubernetes.io/os: linux}
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
