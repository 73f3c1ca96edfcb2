version: "2"

linters:
  enable:
    - copyloopvar
    - errorlint
    - gocognit
    - gocritic
    - godot
    - intrange
    - lll
    - misspell
    - nilerr
    - noctx
    - predeclared
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Messages to a console, and files that were only read or are temporary.
        - fmt.Fprintf
        - fmt.Fprintln
        - (io/fs.File).Close
        - (*os.File).Close
        - (*github.com/brume-engine/brume/engine/window.Window).Close
        - (*github.com/brume-engine/brume/engine.Engine).Close
        - (*github.com/brume-engine/brume/gpu.Device).Close
        - os.Remove
        - os.RemoveAll
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      locale: US
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments:
            - allowedPackages: [github.com/brume-engine/brume/internal/enginetest]
    staticcheck:
      # Errors start with the name of the call or field at fault, which is capitalized.
      checks: [all, -ST1005]
      dot-import-whitelist: [github.com/brume-engine/brume/internal/enginetest]
    thelper:
      tb:
        name: false

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/brume-engine/brume]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
