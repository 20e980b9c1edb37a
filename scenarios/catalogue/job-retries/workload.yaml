apiVersion: batch/v1
kind: Job
metadata:
  name: job-retries
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 3600
  template:
    metadata:
      labels: {sidecar.istio.io/inject: "false"}
      annotations: {linkerd.io/inject: disabled}
    spec:
      restartPolicy: Never
      containers:
        - name: import
          image: busybox:1.36
          command:
            - sh
            - -c
            - |
              echo loading; sleep 3; echo "ERROR row 17 has no id"; exit 3
          resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 250m, memory: 128Mi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      terminationGracePeriodSeconds: 1
      nodeSelector: {kubernetes.io/os: linux}
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
