# Set the image and BASE_URL here and the host in ingress.yaml, and make the Secret: see docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [api, redirector, worker, ingress.yaml]
images:
  - { name: shorthop, newName: registry.example/shorthop, newTag: 1.0.0 }
configMapGenerator:
  - name: shorthop-settings
    literals:
      - BASE_URL=https://sho.example
      # The ingress controller's pods. Name their range instead if visitors can have private addresses.
      - TRUSTED_PROXIES=private
      - REDIS_MODE=standalone
      # Scale by pods.
      - WORKERS=1
