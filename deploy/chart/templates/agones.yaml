{{- if eq .Values.mode "agones" }}
{{- $agones := .Values.agones }}
{{- /* An update removes one spare server before its first new one is ready, so there are at least two. */}}
{{- $spare := max 2 (divf $agones.freeRooms $agones.rooms | ceil) }}
{{- $least := max $spare (divf $agones.minRooms $agones.rooms | ceil) }}
{{- $most := div $agones.maxRooms $agones.rooms }}
{{- if or (le $most $spare) (lt $most $least) }}
{{- fail (printf "agones.maxRooms must be at least %d, for minRooms and for one busy server beside %d spare ones" (mul (max $least (add1 $spare)) $agones.rooms) $spare) }}
{{- end }}
apiVersion: agones.dev/v1
kind: Fleet
metadata: {{- include "phalanx.metadata" . | nindent 2 }}
spec:
  # No replicas: they are the autoscaler's, and an upgrade must not reset them.
  scheduling: Packed
  # All new spare servers start at once, and the old ones go one at a time as those become ready.
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: {{ $spare }}, maxUnavailable: 1 } }
  # An update leaves allocated servers alone. With this label they drain, but not at once, since Agones may
  # give it to all of them before any new server is ready.
  allocationOverflow:
    labels: { agones.dev/sdk-drain-after: "{{ int $agones.handoverSeconds }}" }
  template:
    metadata:
      labels: {{- include "phalanx.labels" . | nindent 8 }}
    spec:
      container: phalanx
      ports:
        - { name: game, portPolicy: Dynamic, containerPort: 7777, protocol: TCP }
        {{- if .Values.websocket }}
        - { name: websocket, portPolicy: Dynamic, containerPort: 7779, protocol: TCP }
        {{- end }}
      health: { initialDelaySeconds: 15, periodSeconds: 5, failureThreshold: 4 }
      eviction: { safe: {{ $agones.eviction }} }
      counters:
        rooms: { count: 0, capacity: {{ int $agones.rooms }} }
      template: {{- include "phalanx.pod" . | nindent 8 }}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {{- include "phalanx.metadata" . | nindent 2 }}
spec:
  fleetName: {{ include "phalanx.name" . }}
  policy:
    # This keeps whole servers spare. A Counter policy is content with the free rooms of servers that an
    # update is about to drain, and it may remove the only spare one.
    type: Buffer
    buffer: { bufferSize: {{ $spare }}, minReplicas: {{ $least }}, maxReplicas: {{ $most }} }
  sync: { type: FixedInterval, fixedInterval: { seconds: 5 } }
{{- if not $agones.existingClaim }}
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
