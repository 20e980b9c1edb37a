order: 240
subject: Starting and stopping
summary: An image cannot be pulled, and the pulls back off
timeout: 3m
end: {container: c, pulls: 3}
steps:
  - say: The image's registry does not exist.
    when: {}
  - say: Pulls have their own back-off, from 10s to 5m.
    when: {container: c, pulls: 1}
  - say: "STATUS alternates: ErrImagePull, then ImagePullBackOff."
    when: {container: c, pulls: 2}
expect:
  - say: pulls fail and back off
    when: {finding: image-pull, statuses: [ErrImagePull, ImagePullBackOff]}
  - say: Pending, with no run
    when: {container: c, pulls: 3, runs: 0, phase: Pending}
