apiVersion: v1
kind: Pod
metadata:
  name: startup-probe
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
          trap 'exit 143' TERM; echo 'warming up for 30s'; sleep 30 & wait
          touch /work/up; while :; do sleep 1; done
      startupProbe:
        exec: {command: [sh, -c, 'test -f /work/up || { echo still warming up; false; }']}
        periodSeconds: 2
        failureThreshold: 3
      volumeMounts: [{name: work, mountPath: /work}]
      resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  volumes: [{name: work, emptyDir: {}}]
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  nodeSelector: {kubernetes.io/os: linux}
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
