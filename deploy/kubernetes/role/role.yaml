apiVersion: apps/v1
kind: Deployment
metadata:
  name: shorthop
spec:
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  selector:
    matchLabels: { app.kubernetes.io/name: shorthop }
  template:
    metadata:
      labels: { app.kubernetes.io/name: shorthop }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: shorthop
          image: shorthop
          envFrom:
            - configMapRef: { name: shorthop-settings }
            - secretRef: { name: shorthop-secrets }
          env:
            - name: ROLES
              valueFrom:
                fieldRef: { fieldPath: "metadata.labels['app.kubernetes.io/component']" }
          ports:
            - { name: http, containerPort: 3000 }
          # A pod listens once it has reached Redis. After that no probe depends on Redis: an outage would take every
          # pod out at once, with the links that they can still serve and the clicks that they hold.
          startupProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          lifecycle:
            # Time for the ingress to stop sending requests here.
            preStop:
              exec: { command: [sleep, '5'] }
          resources:
            requests: { cpu: 500m, memory: 192Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            # An import waits here while it is read.
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: shorthop
spec:
  selector: { app.kubernetes.io/name: shorthop }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: shorthop
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: shorthop }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 100 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shorthop
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: shorthop }
