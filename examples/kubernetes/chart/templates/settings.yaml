apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  databaseHost: {{ required "set databaseHost" .Values.databaseHost | quote }}
  databaseSecret: {{ required "set databaseSecret" .Values.databaseSecret | quote }}
