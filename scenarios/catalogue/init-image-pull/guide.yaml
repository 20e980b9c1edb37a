order: 150
subject: Init containers and sidecars
summary: An init container's image cannot be pulled
timeout: 3m
end: {container: setup, pulls: 3}
steps:
  - say: The app's image is fine; the init container's does not exist.
    when: {}
  - say: The app waits behind it for as long as the pulls fail.
    when: {container: setup, pulls: 2}
expect:
  - say: init's pulls back off
    when: {finding: image-pull, statuses: ['Init:ErrImagePull', 'Init:ImagePullBackOff']}
  - say: the app never starts
    when: {container: setup, pulls: 3, all: [{container: app, runs: 0}]}
