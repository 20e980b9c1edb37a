apiVersion: v1
kind: Pod
metadata:
  name: backoff-reset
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
          n=$(($(cat /work/n 2>/dev/null || echo 0) + 1)); echo $n >/work/n; echo "attempt $n"
          trap 'exit 0' TERM
          if [ $n -eq 4 ]; then sleep 620 & wait; fi
          sleep 1; exit 1
      volumeMounts: [{name: work, mountPath: /work}]
      resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  volumes: [{name: work, emptyDir: {}}]
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  nodeSelector: {kubernetes.io/os: linux}
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
