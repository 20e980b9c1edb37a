apiVersion: v1
kind: Pod
metadata:
  name: init-requests
  labels: {sidecar.istio.io/inject: "false"}
  annotations: {linkerd.io/inject: disabled}
spec:
  initContainers:
    - name: setup
      image: busybox:1.36
      command:
        - sh
        - -c
        - |
          echo setup done
      resources:
        requests: {cpu: 10k, memory: 8Mi}
        limits: {cpu: 10k, memory: 128Mi}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  containers:
    - name: app
      image: busybox:1.36
      command:
        - sh
        - -c
        - |
          trap 'exit 0' TERM; echo serving; while :; do sleep 1; done
      resources:
        requests: {cpu: 100m, memory: 8Mi}
        limits: {cpu: 250m, memory: 128Mi}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  nodeSelector: {kubernetes.io/os: linux}
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
