order: 260
subject: Starting and stopping
summary: The command does not exist, so no process ever starts
timeout: 3m
end: {container: c, ended: 3}
steps:
  - say: The container's command is not in its image.
    when: {}
  - say: The runtime reports exit 128 and a start in 1970. There is no log.
    when: {container: c, ended: 1}
expect:
  - say: StartError, exit 128
    when: {finding: start-error, container: c, cause: start-error, exitCode: 128}
  - say: it is retried
    when: {container: c, ended: 3}
