apiVersion: batch/v1
kind: Job
metadata:
  name: job-retries
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 3600
  template:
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
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      terminationGracePeriodSeconds: 1
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 65534, seccompProfile: {type: RuntimeDefault}}
