resources: [deployment.yaml]
images:
  - {name: regstream, newName: regstream, newTag: cpu} # where you pushed the Dockerfile's image
configMapGenerator:
  - {name: regstream-feeds, files: [feeds.yaml]} # a change to the file restarts the pod
