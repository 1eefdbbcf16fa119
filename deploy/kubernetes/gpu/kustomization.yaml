resources: [../base]
images:
  - {name: regstream-gpu, newName: regstream, newTag: gpu} # where you pushed the Dockerfile's gpu target
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: regstream}
      spec:
        replicas: 1
        strategy: {type: Recreate} # there may be no second GPU for a rolling update
        template:
          spec:
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: regstream
                image: regstream-gpu # the base has already renamed "regstream"
                args: [run, --device, cuda]
                resources:
                  requests: {cpu: "4", memory: 3Gi}
                  limits: {cpu: "4", memory: 4Gi, nvidia.com/gpu: 1}
