{{- if eq .Values.mode "agones" }}
apiVersion: agones.dev/v1
kind: Fleet
metadata: {{- include "phalanx.metadata" . | nindent 2 }}
spec:
  # No replicas: they are the autoscaler's, and an upgrade must not reset them.
  scheduling: Packed
  strategy: { type: RollingUpdate }
  # An update leaves allocated servers alone. With this label they get no more matches, and leave when empty.
  allocationOverflow:
    labels: { agones.dev/sdk-draining: "true" }
  template:
    metadata:
      labels: {{- include "phalanx.labels" . | nindent 8 }}
    spec:
      container: phalanx
      ports:
        - { name: game, portPolicy: Dynamic, containerPort: 7777, protocol: TCP }
      health: { initialDelaySeconds: 15, periodSeconds: 5, failureThreshold: 4 }
      counters:
        rooms: { count: 0, capacity: {{ int .Values.agones.rooms }} }
      template: {{- include "phalanx.pod" . | nindent 8 }}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {{- include "phalanx.metadata" . | nindent 2 }}
spec:
  fleetName: {{ include "phalanx.name" . }}
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: {{ int .Values.agones.freeRooms }}
      minCapacity: {{ int .Values.agones.minRooms }}
      maxCapacity: {{ int .Values.agones.maxRooms }}
  sync: { type: FixedInterval, fixedInterval: { seconds: 5 } }
{{- if not .Values.agones.existingClaim }}
---
# Agones deletes a server that fails, so the fleet shares one folder, from which another takes its matches over.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "phalanx.metadata" . | nindent 2 }}
  annotations: { helm.sh/resource-policy: keep }
spec:
  accessModes: [ReadWriteMany]
  {{- include "phalanx.claim" . | nindent 2 }}
{{- end }}
{{- end }}
