# Three nodes behind a load balancer. docs/operate/deployment.md shows how to make the two Secrets.
# Set the image, and set --advertise to the name at which players reach the Service `troupe`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: troupe
spec:
  replicas: 3
  # Start a new node before an old one stops, so that the old one can move its rooms there.
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app: troupe }
  template:
    metadata:
      labels: { app: troupe }
    spec:
      # This covers the preStop wait and a drain of up to --stop-seconds, with time to spare.
      terminationGracePeriodSeconds: 45
      # The Service would otherwise set TROUPE_PORT, which the node reads as --port.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: troupe }
      volumes:
        - name: secrets
          secret: { secretName: troupe-data, defaultMode: 0440 }
        - name: data
          emptyDir: { medium: Memory }
      initContainers:
        # The node writes in its data folder, and a Secret is read-only.
        - name: copy-secrets
          image: &image troupe:0.2.0
          command: [sh, -c, "install -m 600 /secrets/* /var/lib/troupe/"]
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /secrets }
            - { name: data, mountPath: /var/lib/troupe }
      containers:
        - name: node
          image: *image
          args:
            - serve
            - --name=$(POD_NAME)
            - --cluster-advertise=$(POD_IP)
            - --advertise=game.example:7700
            - --loops=2
            - --stop-seconds=20
            - --log-json
          env:
            - name: POD_NAME
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
            - name: TROUPE_STORE
              valueFrom: { secretKeyRef: { name: troupe-store, key: url } }
          ports:
            - { name: tcp, containerPort: 7700 }
            - { name: web, containerPort: 7701 }
            - { name: admin, containerPort: 7702 }
            - { name: cluster, containerPort: 7703 }
          # A draining node sends its players back to the load balancer. By then the balancer must
          # have stopped sending them to this pod.
          lifecycle:
            preStop:
              exec: { command: [sleep, "10"] }
          startupProbe:
            httpGet: { path: /healthz, port: admin }
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: admin }
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /readyz, port: admin }
            periodSeconds: 1
            failureThreshold: 2
          # There is no CPU limit, because throttling would make ticks late. A node cannot see its
          # CPU request, so keep --loops equal to it.
          resources:
            requests: { cpu: "2", memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext: *confined
          volumeMounts:
            - { name: data, mountPath: /var/lib/troupe }
---
apiVersion: v1
kind: Service
metadata:
  name: troupe
spec:
  type: LoadBalancer
  # This preserves the players' IP addresses, which the nodes need for their limits.
  externalTrafficPolicy: Local
  ipFamilyPolicy: PreferDualStack
  selector: { app: troupe }
  ports:
    - { name: tcp, port: 7700, targetPort: tcp }
    - { name: web, port: 7701, targetPort: web }
---
# For the game's backend and for operators, inside the cluster only: this port has no TLS.
apiVersion: v1
kind: Service
metadata:
  name: troupe-admin
spec:
  type: ClusterIP
  ipFamilyPolicy: PreferDualStack
  selector: { app: troupe }
  ports:
    - { name: admin, port: 7702, targetPort: admin }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: troupe
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: troupe }
