order: 250
subject: Starting and stopping
summary: A ConfigMap is missing, so the container cannot be created
timeout: 3m
end: {finding: missing-config, age: 30s}
steps:
  - say: The container takes its environment from a missing ConfigMap.
    when: {}
  - say: "No run, no restart, no back-off: a retry every 10 to 15s."
    when: {finding: missing-config}
expect:
  - say: CreateContainerConfigError
    when: {finding: missing-config, statuses: [CreateContainerConfigError]}
  - say: no run
    when: {age: 30s, container: c, runs: 0}
