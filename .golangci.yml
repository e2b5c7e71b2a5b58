version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gosec
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      allow-unused: true
      require-specific: true
    gosec:
      excludes:
        - G103 # unsafe, which packs tables without copying them
        - G115 # integer conversions: sizes are checked against limits where input is read
        - G204 # starting the program that the user names is the point of exec: players
        - G304 # so is reading the file that the user names
        - G404 # games must repeat from a seed
        - G602 # it cannot follow bounds that are checked elsewhere
        - G702 # G702 and G703 are G204 and G304 again, found by taint analysis
        - G703
    revive:
      rules:
        - name: context-keys-type
        - name: error-naming
        - name: error-return
        - name: error-strings
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [gosec]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
