resources: [deployment.yaml]
images:
  - {name: regstream, newName: regstream, newTag: cpu} # where you pushed the Dockerfile's image
