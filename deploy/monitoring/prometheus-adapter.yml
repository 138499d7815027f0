# Values for prometheus-adapter's Helm chart, which offer the lag to the autoscalers.
rules:
  external:
    - seriesQuery: matchwire_lag_records
      resources:
        overrides:
          namespace: {resource: namespace}
      # Every replica of rules-api reports the same lags.
      metricsQuery: sum by (stage) (max by (stage, feed_type) (<<.Series>>{<<.LabelMatchers>>}))
