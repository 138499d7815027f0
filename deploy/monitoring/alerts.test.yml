# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
tests:
  - name: a sink that is four days behind a window of seven
    interval: 1m
    input_series:
      - {series: 'matchwire_lag_seconds{stage="sink",feed_type="match"}', values: 345600x10}
      - {series: 'matchwire_lag_limit_seconds{stage="sink",feed_type="match"}', values: 604800x10}
      - {series: 'matchwire_lag_seconds{stage="sink",feed_type="odds"}', values: 90x10}
      - {series: 'matchwire_lag_limit_seconds{stage="sink",feed_type="odds"}', values: 604800x10}
    alert_rule_test:
      - eval_time: 8m
        alertname: MatchwireLagNearLimit
        exp_alerts:
          - exp_labels: {severity: page, stage: sink, feed_type: match}
            exp_annotations: {summary: sink is halfway to losing records of match}
  - name: a counter that is born with its loss
    interval: 1m
    input_series:
      - {series: 'matchwire_offsets_gone_total{topic="raw",partition="0"}', values: _ _ 7x120}
    alert_rule_test:
      - eval_time: 5m
        alertname: MatchwireOffsetGone
        exp_alerts:
          - exp_labels: {severity: page, topic: raw}
            exp_annotations: {summary: Records of raw went before they were read}
      - {eval_time: 100m, alertname: MatchwireOffsetGone, exp_alerts: []}
  - name: one replica that works is enough
    interval: 1m
    input_series:
      - {series: 'matchwire_ready{service="sink",instance="a"}', values: 0+0x10}
      - {series: 'matchwire_ready{service="sink",instance="b"}', values: 1x10}
      - {series: 'matchwire_ready{service="ingest",instance="c"}', values: 0+0x10}
    alert_rule_test:
      - eval_time: 5m
        alertname: MatchwireServiceDown
        exp_alerts:
          - exp_labels: {severity: page, service: ingest}
            exp_annotations: {summary: No replica of ingest is able to work}
