version: "2"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/tickhold/tickhold]

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, nolintlint, revive, rowserrcheck, sqlclosecheck, unconvert, usetesting]
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      # Imports point one way: cmd → net → shard → world → proto.
      rules:
        below-cmd:
          files: ["!${base-path}/cmd/**"]
          deny:
            - { pkg: github.com/tickhold/tickhold/cmd, desc: nothing imports the programs }
            - { pkg: github.com/knadh/koanf, desc: only cmd reads settings; a package takes a plain Config }
        below-net:
          files: ["${base-path}/shard/**", "${base-path}/world/**", "${base-path}/proto/**"]
          deny:
            - { pkg: github.com/tickhold/tickhold/net, desc: net fills in what shard declares }
        below-shard:
          files: ["${base-path}/world/**", "${base-path}/proto/**"]
          deny:
            - { pkg: github.com/tickhold/tickhold/shard, desc: the rules know nothing of shards }
        below-world:
          files: ["${base-path}/proto/**"]
          deny:
            - { pkg: github.com/tickhold/tickhold/world, desc: the protocol stands alone }
        zone:
          files: ["${base-path}/world/*.go", "${base-path}/world/nav/*.go", "!$test"]
          deny:
            - { pkg: sync, desc: a zone has one owner and needs no locks }
            - { pkg: os, desc: a zone does no I/O }
            - { pkg: net, desc: a zone does no I/O }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
