apiVersion: v1
kind: Pod
metadata:
  name: evicted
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
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  volumes: [{name: work, emptyDir: {sizeLimit: 1Mi}}]
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 3600
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
