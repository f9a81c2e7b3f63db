# A plain Node is a group with every default.
apiVersion: v1
kind: Node
metadata: {name: large, labels: {pool: large}}
status: {allocatable: {cpu: "32", memory: 128Gi, pods: "110"}}
