# docs/operations.md says what to do for each.
groups:
  - name: matchwire
    rules:
      - alert: MatchwireServiceDown
        expr: >-
          max by (service) (up{job="matchwire"}) == 0 or max by (service) (matchwire_ready) == 0
        for: 3m
        labels: {severity: page}
        annotations:
          summary: "No replica of {{ $labels.service }} is able to work"
      - alert: MatchwireRestarting
        expr: changes(process_start_time_seconds{job="matchwire"}[30m]) > 3
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.service }} keeps restarting"
      - alert: MatchwireSqlErrors
        expr: sum by (task) (increase(matchwire_sql_errors_total[5m])) > 3
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.task }} keeps stopping on a permanent SQL error"
      - alert: MatchwireLagging
        expr: max by (stage, feed_type) (matchwire_lag_seconds) > 60
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.stage }} is over a minute behind on {{ $labels.feed_type }}"
      - alert: MatchwireLagNearLimit
        expr: >-
          max by (stage, feed_type) (matchwire_lag_seconds / matchwire_lag_limit_seconds) > 0.5
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.stage }} is halfway to losing records of {{ $labels.feed_type }}"
      - alert: MatchwireLagUnknown
        expr: >-
          time() - max(matchwire_lag_measured_timestamp_seconds) > 120 or
          absent(matchwire_lag_measured_timestamp_seconds)
        for: 3m
        labels: {severity: page}
        annotations:
          summary: "rules-api cannot measure the lags"
      - alert: MatchwireSlowDelivery
        expr: >-
          histogram_quantile(0.95, sum by (le, feed_type)
          (rate(matchwire_delay_seconds_bucket[5m]))) > 5
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.feed_type }} takes over 5 s to reach the database"
      - alert: MatchwireOffsetGone
        expr: >-
          max by (topic) (matchwire_offsets_gone_total unless matchwire_offsets_gone_total offset
          1h or increase(matchwire_offsets_gone_total[1h])) > 0
        labels: {severity: page}
        annotations:
          summary: "Records of {{ $labels.topic }} went before they were read"
      - alert: MatchwireHistoryGap
        expr: sum by (feed_type) (increase(matchwire_history_gaps_total[1h])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "The history of {{ $labels.feed_type }} lacks versions"
      - alert: MatchwireRowsRefused
        expr: sum by (feed_type) (increase(matchwire_rows_refused_total[1h])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "PostgreSQL refuses rows of {{ $labels.feed_type }}"
      - alert: MatchwirePushesRefused
        expr: sum by (provider, reason) (rate(matchwire_pushes_refused_total[5m])) > 0
        for: 10m
        labels: {severity: page}
        annotations:
          summary: "Pushes of {{ $labels.provider }} are refused ({{ $labels.reason }})"
      - alert: MatchwireRulesBehind
        expr: >-
          min by (provider, feed_type) (matchwire_rules_version) < max by (provider, feed_type)
          (matchwire_rules_published)
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "A worker has old rules for {{ $labels.provider }}"
      - alert: MatchwireFeedSilent
        expr: >-
          time() - max by (provider, feed_type) (matchwire_feed_last_heard_timestamp_seconds) >
          max by (provider, feed_type) (matchwire_feed_silence_limit_seconds{in_play="true"})
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.provider }}/{{ $labels.feed_type }} is silent during play"
      - alert: MatchwireFeedStopped
        expr: >-
          time() - max by (provider, feed_type) (matchwire_feed_last_heard_timestamp_seconds) >
          max by (provider, feed_type) (matchwire_feed_silence_limit_seconds{in_play="false"})
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.provider }}/{{ $labels.feed_type }} has stopped delivering"
      - alert: MatchwireReviewWaiting
        expr: max by (provider, feed_type) (matchwire_review_oldest_seconds) > 86400
        labels: {severity: ticket}
        annotations:
          summary: "A review item of {{ $labels.provider }} has waited for over a day"
      - alert: MatchwirePullFailing
        expr: sum by (plan) (increase(matchwire_pull_runs_total{status="failed"}[15m])) > 2
        labels: {severity: ticket}
        annotations:
          summary: "The pull plan {{ $labels.plan }} keeps failing"
      - alert: MatchwireWebhookBehind
        expr: max by (webhook) (matchwire_webhook_oldest_seconds) > 900
        labels: {severity: ticket}
        annotations:
          summary: "A delivery of webhook {{ $labels.webhook }} has waited for over 15 minutes"
      - alert: MatchwireWebhookDisabled
        expr: max by (webhook) (matchwire_webhook_disabled) == 1
        labels: {severity: ticket}
        annotations:
          summary: "Matchwire has disabled webhook {{ $labels.webhook }}"
