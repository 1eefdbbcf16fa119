version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, durationcheck, errorlint, gocritic, intrange, misspell, nilerr, nolintlint, revive, thelper, unconvert, unparam, usetesting]
  settings:
    misspell:
      ignore-rules: [colour]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [regstream]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
