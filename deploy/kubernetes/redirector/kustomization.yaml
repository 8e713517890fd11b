apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../role]
nameSuffix: -redirector
labels:
  - { pairs: { app.kubernetes.io/component: redirector }, includeSelectors: true }
patches:
  - target: { kind: HorizontalPodAutoscaler }
    patch: '[{ "op": "replace", "path": "/spec/maxReplicas", "value": 40 }]'
