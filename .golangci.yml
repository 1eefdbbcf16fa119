version: "2"
linters:
  default: standard
  disable: [govet] # make lint runs go vet itself.
  enable: [bodyclose, copyloopvar, depguard, durationcheck, errorlint, gocritic, intrange, lll, misspell, nilerr,
    nolintlint, revive, thelper, unconvert, unparam, usetesting]
  settings:
    misspell:
      ignore-rules: [colour, instelling]
    lll:
      line-length: 120
    # The levels of docs/architecture.md: imports point down, or stay within a level.
    depguard:
      rules:
        level-2:
          files:
            - "!$test"
            - "${base-path}/internal/labels/**"
            - "${base-path}/internal/export/**"
          deny:
            - {pkg: regstream/internal/app, desc: it is on a higher level}
            - {pkg: regstream/internal/testkit, desc: it is on a higher level}
            - {pkg: regstream/internal/demo, desc: it is on a higher level}
        level-3:
          files:
            - "!$test"
            - "${base-path}/pipeline/**"
            - "${base-path}/internal/assemble/**"
            - "${base-path}/internal/index/**"
            - "${base-path}/internal/source/**"
          deny:
            - {pkg: regstream/internal/app, desc: it is on a higher level}
            - {pkg: regstream/internal/testkit, desc: it is on a higher level}
            - {pkg: regstream/internal/demo, desc: it is on a higher level}
            - {pkg: regstream/internal/labels, desc: it is on a higher level}
            - {pkg: regstream/internal/export, desc: it is on a higher level}
        level-4:
          files:
            - "!$test"
            - "${base-path}/internal/page/**"
            - "${base-path}/internal/document/**"
            - "${base-path}/internal/kafka/events/**"
          deny:
            - {pkg: regstream/internal/app, desc: it is on a higher level}
            - {pkg: regstream/internal/testkit, desc: it is on a higher level}
            - {pkg: regstream/internal/demo, desc: it is on a higher level}
            - {pkg: regstream/internal/labels, desc: it is on a higher level}
            - {pkg: regstream/internal/export, desc: it is on a higher level}
            - {pkg: regstream/pipeline, desc: it is on a higher level}
            - {pkg: regstream/internal/assemble, desc: it is on a higher level}
            - {pkg: regstream/internal/index, desc: it is on a higher level}
            - {pkg: regstream/internal/source, desc: it is on a higher level}
        level-5:
          files:
            - "!$test"
            - "${base-path}/inference/**"
            - "${base-path}/consumer/**"
            - "${base-path}/producer/**"
          deny:
            - {pkg: regstream/internal/app, desc: it is on a higher level}
            - {pkg: regstream/internal/testkit, desc: it is on a higher level}
            - {pkg: regstream/internal/demo, desc: it is on a higher level}
            - {pkg: regstream/internal/labels, desc: it is on a higher level}
            - {pkg: regstream/internal/export, desc: it is on a higher level}
            - {pkg: regstream/pipeline, desc: it is on a higher level}
            - {pkg: regstream/internal/assemble, desc: it is on a higher level}
            - {pkg: regstream/internal/index, desc: it is on a higher level}
            - {pkg: regstream/internal/source, desc: it is on a higher level}
            - {pkg: regstream/internal/page, desc: it is on a higher level}
            - {pkg: regstream/internal/document, desc: it is on a higher level}
            - {pkg: regstream/internal/kafka/events, desc: it is on a higher level}
        level-6:
          files:
            - "!$test"
            - "${base-path}/internal/onnx/**"
            - "${base-path}/internal/kafka/cluster/**"
            - "${base-path}/internal/kafka/signin/**"
            - "${base-path}/internal/kafka/broker/**"
            - "${base-path}/internal/httpserve/**"
          deny:
            - {pkg: regstream/internal/app, desc: it is on a higher level}
            - {pkg: regstream/internal/testkit, desc: it is on a higher level}
            - {pkg: regstream/internal/demo, desc: it is on a higher level}
            - {pkg: regstream/internal/labels, desc: it is on a higher level}
            - {pkg: regstream/internal/export, desc: it is on a higher level}
            - {pkg: regstream/pipeline, desc: it is on a higher level}
            - {pkg: regstream/internal/assemble, desc: it is on a higher level}
            - {pkg: regstream/internal/index, desc: it is on a higher level}
            - {pkg: regstream/internal/source, desc: it is on a higher level}
            - {pkg: regstream/internal/page, desc: it is on a higher level}
            - {pkg: regstream/internal/document, desc: it is on a higher level}
            - {pkg: regstream/internal/kafka/events, desc: it is on a higher level}
            - {pkg: regstream/inference, desc: it is on a higher level}
            - {pkg: regstream/consumer, desc: it is on a higher level}
            - {pkg: regstream/producer, desc: it is on a higher level}
        level-7:
          files:
            - "!$test"
            - "${base-path}/internal/text/**"
            - "${base-path}/internal/telemetry/**"
            - "${base-path}/internal/retry/**"
            - "${base-path}/internal/guard/**"
            - "${base-path}/models/**"
            - "${base-path}/config/**"
            - "${base-path}/schemas/**"
          deny:
            - {pkg: regstream/internal/app, desc: it is on a higher level}
            - {pkg: regstream/internal/testkit, desc: it is on a higher level}
            - {pkg: regstream/internal/demo, desc: it is on a higher level}
            - {pkg: regstream/internal/labels, desc: it is on a higher level}
            - {pkg: regstream/internal/export, desc: it is on a higher level}
            - {pkg: regstream/pipeline, desc: it is on a higher level}
            - {pkg: regstream/internal/assemble, desc: it is on a higher level}
            - {pkg: regstream/internal/index, desc: it is on a higher level}
            - {pkg: regstream/internal/source, desc: it is on a higher level}
            - {pkg: regstream/internal/page, desc: it is on a higher level}
            - {pkg: regstream/internal/document, desc: it is on a higher level}
            - {pkg: regstream/internal/kafka/events, desc: it is on a higher level}
            - {pkg: regstream/inference, desc: it is on a higher level}
            - {pkg: regstream/consumer, desc: it is on a higher level}
            - {pkg: regstream/producer, desc: it is on a higher level}
            - {pkg: regstream/internal/onnx, desc: it is on a higher level}
            - {pkg: regstream/internal/kafka/cluster, desc: it is on a higher level}
            - {pkg: regstream/internal/kafka/signin, desc: it is on a higher level}
            - {pkg: regstream/internal/kafka/broker, desc: it is on a higher level}
            - {pkg: regstream/internal/httpserve, desc: it is on a higher level}
        pipeline:
          files:
            - "!$test"
            - "${base-path}/pipeline/**"
          deny:
            - {pkg: regstream/internal/source, desc: an embedder must link no file reader}
        document-tier:
          files:
            - "!$test"
            - "${base-path}/internal/document/**"
            - "${base-path}/internal/assemble/**"
          deny:
            - {pkg: regstream/pipeline, desc: declare the interface that you need}
            - {pkg: regstream/internal/page, desc: declare the interface that you need}
            - {pkg: regstream/inference, desc: declare the interface that you need}
            - {pkg: regstream/internal/onnx, desc: declare the interface that you need}
        document:
          files:
            - "!$test"
            - "${base-path}/internal/document/**"
          deny:
            - {pkg: regstream/internal/kafka, desc: a document knows nothing of Kafka}
            - {pkg: regstream/consumer, desc: a document knows nothing of Kafka}
            - {pkg: regstream/producer, desc: a document knows nothing of Kafka}
        api:
          files:
            - "!$test"
            - "${base-path}/config/**"
            - "${base-path}/schemas/**"
          deny:
            - {pkg: regstream/internal, desc: a subscriber links nothing else of ours}
            - {pkg: regstream/models, desc: a subscriber links nothing else of ours}
  exclusions:
    presets: [std-error-handling]
    rules:
      # The parts of the index's contract are whole tests.
      - {linters: [thelper], path: internal/index/.*_test\.go, source: '^func test'}
      # A test's text is easier to read whole.
      - {linters: [lll], path: _test\.go, source: '["`]|\.$'}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [regstream]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
