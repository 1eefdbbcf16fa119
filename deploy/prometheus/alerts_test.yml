rule_files: [alerts.yml]

tests:
  - name: a healthy service fires nothing
    interval: 1m
    input_series:
      - {series: 'up{job="regstream",instance="a"}', values: 1x60}
      - {series: 'regstream_healthy{job="regstream",instance="a"}', values: 1x60}
      - {series: 'process_start_time_seconds{job="regstream",instance="a"}', values: 0x60}
      - {series: 'regstream_expired_offsets_total{commit="known",job="regstream",instance="a"}', values: 0x60}
      - {series: 'regstream_consumer_lag{partition="0"}', values: 90000-100x60}
      - {series: 'regstream_dead_letters_total{reason="panic"}', values: 0x60}
      - {series: 'regstream_publish_to_emit_duration_seconds_bucket{le="30"}', values: 0+100x60}
      - {series: 'regstream_publish_to_emit_duration_seconds_bucket{le="+Inf"}', values: 0+100x60}
      - {series: regstream_snippet_confidence_sum, values: 0+90x60}
      - {series: regstream_snippet_confidence_count, values: 0+100x60}
      - {series: 'regstream_feed_since_success_seconds{feed="n"}', values: 0+60x60}
      - {series: 'regstream_feed_interval_seconds{feed="n"}', values: 3600x60}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 50m, exp_samples: []}

  - name: each fault fires its alert
    interval: 1m
    input_series:
      - {series: 'up{job="regstream",instance="a"}', values: 0x1440}
      - {series: 'regstream_healthy{job="regstream",instance="a"}', values: 0x1440}
      - {series: 'process_start_time_seconds{job="regstream",instance="a"}', values: 0+60x1440}
      - {series: 'regstream_expired_offsets_total{commit="known",job="regstream",instance="a"}', values: 7x1440}
      - {series: 'regstream_consumer_blocked_seconds{partition="1"}', values: 0+60x1440}
      - {series: 'regstream_consumer_lag{partition="0"}', values: 0+100x1440}
      - {series: 'regstream_dead_letters_total{reason="panic"}', values: 0x1430 1x10}
      - {series: 'regstream_publish_to_emit_duration_seconds_bucket{le="60"}', values: 0+90x1440}
      - {series: 'regstream_publish_to_emit_duration_seconds_bucket{le="300"}', values: 0+100x1440}
      - {series: 'regstream_publish_to_emit_duration_seconds_bucket{le="+Inf"}', values: 0+100x1440}
      - {series: regstream_snippet_confidence_sum, values: 0+90x999 90000+70x440}
      - {series: regstream_snippet_confidence_count, values: 0+100x1440}
      - {series: 'regstream_feed_since_success_seconds{feed="n"}', values: 0+60x1440}
      - {series: 'regstream_feed_interval_seconds{feed="n"}', values: 900x1440}
      - {series: 'regstream_feed_documents_total{feed="n",outcome="refused"}', values: 0+1x1440}
      - {series: 'up{job="regstream-feed",instance="b"}', values: 0x1440}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 24h
        exp_samples: [{labels: "{}", value: 12}]
