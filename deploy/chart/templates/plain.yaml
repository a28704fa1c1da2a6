{{- if eq .Values.mode "plain" }}
{{- $name := include "phalanx.name" . }}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "phalanx.metadata" . | nindent 2 }}
spec:
  serviceName: {{ $name }}
  replicas: {{ .Values.plain.replicas }}
  podManagementPolicy: Parallel
  updateStrategy: { type: RollingUpdate }
  selector:
    matchLabels: {{- include "phalanx.labels" . | nindent 6 }}
  template: {{- include "phalanx.pod" . | nindent 4 }}
  volumeClaimTemplates:
    - metadata: { name: replays }
      spec:
        accessModes: [ReadWriteOnce]
        {{- include "phalanx.claim" . | nindent 8 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "phalanx.metadata" . | nindent 2 }}
spec:
  maxUnavailable: {{ .Values.plain.maxUnavailable }}
  selector:
    matchLabels: {{- include "phalanx.labels" . | nindent 6 }}
---
# Gives each pod its name. One that takes no new matches is not ready, and its own matches must still be reached.
apiVersion: v1
kind: Service
metadata: {{- include "phalanx.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "phalanx.labels" . | nindent 4 }}
  ports:
    - { name: admin, port: 7778 }
{{- range until (int .Values.plain.replicas) }}
---
# A match lives on one pod's volume, so its players need an address that stays with that pod.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-{{ . }}-game
  labels: {{- include "phalanx.labels" $ | nindent 4 }}
spec:
  type: {{ $.Values.plain.serviceType }}
  {{- if ne $.Values.plain.serviceType "ClusterIP" }}
  # Keeps each player's address, which the limit on connections goes by.
  externalTrafficPolicy: Local
  {{- end }}
  publishNotReadyAddresses: true
  selector:
    statefulset.kubernetes.io/pod-name: {{ $name }}-{{ . }}
  ports:
    - { name: game, port: 7777 }
    {{- if $.Values.websocket }}
    - { name: websocket, port: 7779 }
    {{- end }}
{{- end }}
{{- end }}
