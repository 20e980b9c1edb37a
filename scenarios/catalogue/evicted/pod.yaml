apiVersion: v1
kind: Pod
metadata:
  name: evicted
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
          dd if=/dev/zero of=/work/big bs=1M count=4; exec sleep 3600
      volumeMounts: [{name: work, mountPath: /work}]
      resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  volumes: [{name: work, emptyDir: {sizeLimit: 1Mi}}]
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  nodeSelector: {kubernetes.io/os: linux}
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
