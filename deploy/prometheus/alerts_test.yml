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
      - {series: 'regstream_assemble_held_total{reason="older"}', values: 0x60}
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
      - {series: regstream_index_following, values: 0x1440}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 24h
        exp_samples: [{labels: "{}", value: 13}]

  - name: one held version fires for an hour, also if it came before the first scrape
    interval: 1m
    input_series:
      - {series: 'regstream_assemble_held_total{reason="unrelated"}', values: 0x180 1x120}
      - {series: 'regstream_assemble_held_total{reason="older"}', values: 1x300}
      - {series: 'regstream_assemble_held_total{reason="mixed"}', values: 0x300}
    alert_rule_test:
      - alertname: RegstreamVersionHeld
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, reason: older}
            exp_annotations: {summary: "A version was held as older, so its document has not changed."}
      - {alertname: RegstreamVersionHeld, eval_time: 2h, exp_alerts: []}
      - alertname: RegstreamVersionHeld
        eval_time: 185m
        exp_alerts:
          - exp_labels: {severity: warning, reason: unrelated}
            exp_annotations: {summary: "A version was held as unrelated, so its document has not changed."}
      - {alertname: RegstreamVersionHeld, eval_time: 5h, exp_alerts: []}
