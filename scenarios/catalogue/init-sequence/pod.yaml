apiVersion: v1
kind: Pod
metadata:
  name: init-sequence
  labels: {sidecar.istio.io/inject: "false"}
  annotations: {linkerd.io/inject: disabled}
spec:
  initContainers:
    - name: i1
      image: busybox:1.36
      command:
        - sh
        - -c
        - |
          say() { echo i1 $1 | tee -a /work/log; }; say start; sleep 2; say end
      volumeMounts: [{name: work, mountPath: /work}]
      resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    - name: i2
      image: busybox:1.36
      command:
        - sh
        - -c
        - |
          say() { echo i2 $1 | tee -a /work/log; }; say start; sleep 2; say end
      volumeMounts: [{name: work, mountPath: /work}]
      resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    - name: i3
      image: busybox:1.36
      command:
        - sh
        - -c
        - |
          say() { echo i3 $1 | tee -a /work/log; }; say start; sleep 2; say end
      volumeMounts: [{name: work, mountPath: /work}]
      resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  containers:
    - name: app
      image: busybox:1.36
      command:
        - sh
        - -c
        - |
          trap 'exit 0' TERM; echo app start >>/work/log; cat /work/log
          while :; do sleep 1; done
      volumeMounts: [{name: work, mountPath: /work}]
      resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  volumes: [{name: work, emptyDir: {}}]
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  nodeSelector: {kubernetes.io/os: linux}
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
