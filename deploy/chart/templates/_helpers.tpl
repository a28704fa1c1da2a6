{{- define "phalanx.name" -}}
{{ ternary .Release.Name (printf "%s-phalanx" .Release.Name) (contains "phalanx" .Release.Name) | trunc 46 | trimSuffix "-" }}
{{- end }}

{{- define "phalanx.labels" -}}
app.kubernetes.io/name: phalanx
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "phalanx.metadata" -}}
name: {{ include "phalanx.name" . }}
labels: {{- include "phalanx.labels" . | nindent 2 }}
{{- end }}

{{- define "phalanx.secret" -}}
{{ .Values.secrets.existing | default (include "phalanx.name" .) }}
{{- end }}

{{- define "phalanx.claim" -}}
{{- with .Values.storage.className }}storageClassName: {{ . | quote }}
{{ end -}}
resources: { requests: { storage: {{ .Values.storage.size }} } }
{{- end }}

{{/* The pod of either mode. */}}
{{- define "phalanx.pod" -}}
{{- $plain := eq .Values.mode "plain" -}}
{{- $admin := .Values.admin -}}
{{- if and $admin.plain $admin.tlsSecret }}{{ fail "admin.plain and admin.tlsSecret contradict each other" }}{{ end -}}
metadata:
  labels: {{- include "phalanx.labels" . | nindent 4 }}
  annotations:
    # New secrets take a restart.
    checksum/secrets: {{ .Values.secrets | toJson | sha256sum }}
spec:
  # Suspending takes at most 5 s after the grace.
  terminationGracePeriodSeconds: {{ add .Values.graceSeconds 10 }}
  enableServiceLinks: false
  {{- if $plain }}
  automountServiceAccountToken: false
  {{- end }}
  securityContext: { fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch, seccompProfile: { type: RuntimeDefault } }
  imagePullSecrets: {{ .Values.image.pullSecrets | toJson }}
  nodeSelector: {{ .Values.nodeSelector | toJson }}
  tolerations: {{ .Values.tolerations | toJson }}
  containers:
    - name: phalanx
      image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      securityContext:
        runAsNonRoot: true
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: { drop: [ALL] }
      resources: {{ .Values.resources | toJson }}
      ports:
        - { name: admin, containerPort: 7778 }
        {{- if $plain }}
        - { name: game, containerPort: 7777 }
        {{- if .Values.websocket }}
        - { name: websocket, containerPort: 7779 }
        {{- end }}
      # The probes carry no token, and are answered in plain HTTP also by a port that speaks TLS.
      startupProbe: { httpGet: { path: /healthz, port: admin }, periodSeconds: 1, failureThreshold: 60 }
      livenessProbe: { httpGet: { path: /healthz, port: admin }, timeoutSeconds: 5, failureThreshold: 6 }
      readinessProbe: { httpGet: { path: /readyz, port: admin }, periodSeconds: 2, timeoutSeconds: 2 }
        {{- end }}
      envFrom: {{ .Values.envFrom | toJson }}
      env:
        {{- $defaults := dict }}
        {{- if not $plain }}
        {{- /* Only a fleet shares a folder, so only there does a server say where another is. Agones gives the players' addresses. */}}
        {{- $_ := set $defaults "advertise_admin" (printf "%s://$(POD_IP):7778" (ternary "http" "https" $admin.plain)) }}
        - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
        {{- end }}
        {{- $own := dict "grace" .Values.graceSeconds "secret_file" "/run/phalanx/secret" "admin_token_file" "/run/phalanx/admin-token" }}
        {{- if not .Values.websocket }}{{ $_ := set $own "listen_ws" "off" }}{{ end }}
        {{- if .Values.packs }}{{ $_ := set $own "packs" "/packs" }}{{ end }}
        {{- if .Values.tlsSecret }}{{ $own = merge $own (dict "tls_cert" "/run/tls/tls.crt" "tls_key" "/run/tls/tls.key") }}{{ end }}
        {{- if $admin.tlsSecret }}{{ $own = merge $own (dict "admin_tls_cert" "/run/admin-tls/tls.crt" "admin_tls_key" "/run/admin-tls/tls.key") }}{{ end }}
        {{- if $admin.plain }}{{ $_ := set $own "admin_plain" true }}{{ end }}
        {{- if not (or .Values.tlsSecret $admin.tlsSecret $admin.plain) }}
        {{- fail "the admin port carries tokens: set tlsSecret or admin.tlsSecret, or admin.plain=true if a mesh protects it" }}
        {{- end }}
        {{- range $key, $value := merge $own .Values.settings $defaults }}
        {{- /* toJson keeps a large number out of exponent form. */}}
        - { name: PHALANX_{{ $key | upper | replace "-" "_" }}, value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }} }
        {{- end }}
        {{- range .Values.env }}
        - {{ toJson . }}
        {{- end }}
      volumeMounts:
        - { name: replays, mountPath: /var/lib/phalanx }
        - { name: secrets, mountPath: /run/phalanx, readOnly: true }
        {{- if .Values.packs }}
        - { name: packs, mountPath: /packs, readOnly: true }
        {{- end }}
        {{- if .Values.tlsSecret }}
        - { name: tls, mountPath: /run/tls, readOnly: true }
        {{- end }}
        {{- if $admin.tlsSecret }}
        - { name: admin-tls, mountPath: /run/admin-tls, readOnly: true }
        {{- end }}
  volumes:
    - { name: secrets, secret: { secretName: {{ include "phalanx.secret" . }} } }
    {{- if not $plain }}
    - { name: replays, persistentVolumeClaim: { claimName: {{ .Values.agones.existingClaim | default (include "phalanx.name" .) }} } }
    {{- end }}
    {{- with .Values.packs }}
    - {{ merge (dict "name" "packs") . | toJson }}
    {{- end }}
    {{- with .Values.tlsSecret }}
    - { name: tls, secret: { secretName: {{ . }} } }
    {{- end }}
    {{- with $admin.tlsSecret }}
    - { name: admin-tls, secret: { secretName: {{ . }} } }
    {{- end }}
{{- end }}
