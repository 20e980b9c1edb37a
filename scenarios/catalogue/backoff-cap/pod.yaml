apiVersion: v1
kind: Pod
metadata:
  name: backoff-cap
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
          echo started; sleep 1; exit 1
      resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  nodeSelector: {kubernetes.io/os: linux}
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
