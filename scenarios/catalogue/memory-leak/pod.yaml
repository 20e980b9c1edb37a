apiVersion: v1
kind: Pod
metadata:
  name: memory-leak
spec:
  containers:
    - name: cache
      image: busybox:1.36
      command:
        - sh
        - -c
        - |
          echo caching
          entry=$(head -c 500000 /dev/zero | tr '\0' x)
          while :; do n=$((n + 1)); eval "entry$n=\$entry"; sleep 1; done
      resources: {limits: {memory: 64Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
