apiVersion: v1
kind: ConfigMap
metadata:
  name: matchwire
data:
  MATCHWIRE_KAFKA: kafka:9092
  MATCHWIRE_API_URL: http://matchwire-rules-api:8000
  MATCHWIRE_INGEST_URL: http://matchwire-ingest:8000
