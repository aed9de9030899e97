# An access point with the exporter beside it. The htcondor container stands for your own.
# It adds the spool, for the epoch history. If the logs are on a persistent volume, put the state on one too.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: htcondor-access-point
spec:
  serviceName: htcondor-access-point
  selector:
    matchLabels:
      app.kubernetes.io/name: htcondor-access-point
  template:
    metadata:
      labels:
        app.kubernetes.io/name: htcondor-access-point
        app.kubernetes.io/part-of: htcondor
    spec:
      containers:
        - name: htcondor
          image: docker.io/htcondor/submit:lts
          volumeMounts:
            - {name: logs, mountPath: /var/log/condor}
            - {name: spool, mountPath: /var/lib/condor/spool}
        - name: exporter
          image: registry.example.org/htcondor-exporter:0.3.0 # Built from the Dockerfile.
          # What `condor_config_val JOB_EPOCH_HISTORY` says in the other container.
          args: [serve, --epoch-history=/var/lib/condor/spool/epoch_history]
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
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: logs, mountPath: /var/log/condor, readOnly: true}
            - {name: spool, mountPath: /var/lib/condor/spool, readOnly: true}
            - {name: exporter-state, mountPath: /var/lib/htcondor-exporter}
      volumes:
        - {name: logs, emptyDir: {}}
        - {name: spool, emptyDir: {}}
        - {name: exporter-state, emptyDir: {}}
