{{- if not .Values.secrets.existing }}
{{- $advice := "set secrets.existing, or both secrets.join and secrets.adminToken" }}
apiVersion: v1
kind: Secret
metadata: {{- include "phalanx.metadata" . | nindent 2 }}
stringData:
  secret: {{ .Values.secrets.join | join "\n" | required $advice | quote }}
  admin-token: {{ .Values.secrets.adminToken | required $advice | quote }}
{{- end }}
