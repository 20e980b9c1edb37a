apiVersion: v1
kind: Pod
metadata:
  name: liveness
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
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
