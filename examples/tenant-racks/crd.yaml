apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: rackreservations.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: RackReservation, plural: rackreservations}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [tenant]
              properties: {tenant: {type: string}}
