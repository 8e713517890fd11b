apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shorthop
spec:
  tls:
    - { hosts: [sho.example], secretName: shorthop-tls }
  rules:
    - host: sho.example
      http:
        paths:
          - { path: /api, pathType: Prefix, backend: &api { service: { name: shorthop-api, port: { name: http } } } }
          - { path: /app, pathType: Prefix, backend: *api }
          - { path: /, pathType: Exact, backend: *api }
          - { path: /, pathType: Prefix, backend: { service: { name: shorthop-redirector, port: { name: http } } } }
