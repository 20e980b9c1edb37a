apiVersion: v1
kind: Pod
metadata:
  name: memory-leak
  labels: {sidecar.istio.io/inject: "false"}
  annotations: {linkerd.io/inject: disabled}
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
      resources:
        requests: {cpu: 10m, memory: 16Mi}
        limits: {cpu: 250m, memory: 64Mi}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  nodeSelector: {kubernetes.io/os: linux}
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
