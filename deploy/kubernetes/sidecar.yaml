# An execute pod with the exporter beside it. The htcondor container stands for your own.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: htcondor-execute
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: htcondor-execute
  template:
    metadata:
      labels:
        app.kubernetes.io/name: htcondor-execute
        app.kubernetes.io/part-of: htcondor
    spec:
      containers:
        - name: htcondor
          image: docker.io/htcondor/execute:lts
          volumeMounts:
            - {name: logs, mountPath: /var/log/condor}
        - name: exporter
          image: registry.example.org/htcondor-exporter:0.3.0 # Built from the Dockerfile.
          ports:
            - {name: condor-metrics, containerPort: 19618}
          # No readiness probe: an exporter that is catching up must not make HTCondor's pod unready.
          livenessProbe:
            # Not httpGet, which fails for ever once passwords or TLS are on.
            exec: {command: [htcondor-exporter, probe]}
            initialDelaySeconds: 10
            periodSeconds: 60
            timeoutSeconds: 20
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: logs, mountPath: /var/log/condor, readOnly: true}
            - {name: exporter-state, mountPath: /var/lib/htcondor-exporter}
      volumes:
        - {name: logs, emptyDir: {}}
        - {name: exporter-state, emptyDir: {}}
