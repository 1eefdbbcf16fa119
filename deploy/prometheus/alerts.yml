# docs/operations.md says what to do about each. They expect the scrape job to be named "regstream".
groups:
  - name: regstream
    rules:
      - alert: RegstreamDown
        expr: absent(up{job="regstream"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: No regstream process answers.}

      - alert: RegstreamStalled
        expr: regstream_healthy == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} has work and makes no progress."}

      - alert: RegstreamRestarting
        expr: changes(process_start_time_seconds{job="regstream"}[30m]) >= 3
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} keeps restarting."}

      - alert: RegstreamOffsetsExpired
        # The count is made as a process starts, often before its first scrape, so increase() alone would miss it.
        expr: |
          increase(regstream_expired_offsets_total{commit="known"}[1h]) > 0
          or (regstream_expired_offsets_total{commit="known"} > 0 and on (job, instance) time() - process_start_time_seconds < 3600)
        labels: {severity: critical}
        annotations: {summary: Retention removed pages before they were read.}

      - alert: RegstreamOpenTransaction
        expr: regstream_consumer_blocked_seconds > 900
        labels: {severity: warning}
        annotations: {summary: "A publisher's open transaction holds partition {{ $labels.partition }} back."}

      - alert: RegstreamLagGrowing
        expr: sum(regstream_consumer_lag) > 1000 and deriv(sum(regstream_consumer_lag)[15m:1m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: Pages arrive faster than they are processed.}

      - alert: RegstreamSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(regstream_publish_to_emit_duration_seconds_bucket[10m]))) > 60
        for: 15m
        labels: {severity: warning}
        annotations: {summary: The slowest 1% of pages take over a minute from publish to emit.}

      - alert: RegstreamDeadLetters
        expr: |
          sum by (reason) (increase(regstream_dead_letters_total[15m])) > 0
          or sum by (reason) (increase(regstream_assemble_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations: {summary: "Records were dead-lettered as {{ $labels.reason }}."}

      - alert: RegstreamVersionHeld
        # The second half is for a version that was held before its process was first scraped.
        expr: |
          sum by (reason) (increase(regstream_assemble_held_total[1h])) > 0
          or sum by (reason) (regstream_assemble_held_total unless last_over_time(regstream_assemble_held_total[1h] offset 1h)) > 0
        labels: {severity: warning}
        annotations: {summary: "A version was held as {{ $labels.reason }}, so its document has not changed."}

      - alert: RegstreamConfidenceDrift
        expr: |
          sum(increase(regstream_snippet_confidence_sum[6h])) / sum(increase(regstream_snippet_confidence_count[6h]))
            < sum(increase(regstream_snippet_confidence_sum[7d])) / sum(increase(regstream_snippet_confidence_count[7d])) - 0.05
          and sum(increase(regstream_snippet_confidence_count[6h])) > 500
        for: 30m
        labels: {severity: info}
        annotations: {summary: The model is less sure of recent snippets than of the last week's.}

      - alert: RegstreamFeedStale
        expr: regstream_feed_since_success_seconds > 3 * regstream_feed_interval_seconds + 1800
        labels: {severity: warning}
        annotations: {summary: "The feed {{ $labels.feed }} last succeeded {{ $value | humanizeDuration }} ago."}

      - alert: RegstreamFeedDocuments
        expr: sum by (feed, outcome) (increase(regstream_feed_documents_total{outcome=~"failed|refused"}[7h])) > 0
        for: 8h
        labels: {severity: warning}
        annotations: {summary: "Documents of the feed {{ $labels.feed }} keep ending as {{ $labels.outcome }}."}

      - alert: RegstreamPublisherDown
        expr: up{job=~"regstream-(feed|ingest)"} == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.job }} does not answer, so nothing arrives through it."}

      - alert: RegstreamIndexStale
        expr: regstream_index_following == 0 or up{job="regstream-index"} == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The index does not follow the topics, so searches miss what is new."}
