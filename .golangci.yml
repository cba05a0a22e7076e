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
        # The layers inside a zone, from the bottom up. None imports one above it. docs/architecture.md has the picture.
        layer-values:
          files:
            - "${base-path}/world/clock/**"
            - "${base-path}/world/geom/**"
            - "${base-path}/world/nav/**"
            - "${base-path}/world/saved/**"
            - "${base-path}/world/zoneio/**"
            - "${base-path}/world/game/event/**"
            - "!$test"
          deny:
            - { pkg: github.com/tickhold/tickhold/world/internal/undo }
            - { pkg: github.com/tickhold/tickhold/world/internal/schedule }
            - { pkg: github.com/tickhold/tickhold/world/internal/entity }
            - { pkg: github.com/tickhold/tickhold/world/internal/interest }
            - { pkg: github.com/tickhold/tickhold/world/internal/zone }
            - { pkg: github.com/tickhold/tickhold/world/internal/view }
            - { pkg: github.com/tickhold/tickhold/world/internal/dispatch }
            - { pkg: github.com/tickhold/tickhold/world/internal/command }
            - { pkg: github.com/tickhold/tickhold/world/internal/space }
            - { pkg: github.com/tickhold/tickhold/world/internal/rules }
            - { pkg: github.com/tickhold/tickhold/world/game$ }
            - { pkg: github.com/tickhold/tickhold/world/internal/luagame }
            - { pkg: github.com/tickhold/tickhold/world$ }
        layer-undo:
          files:
            - "${base-path}/world/internal/undo/**"
            - "${base-path}/world/internal/schedule/**"
            - "!$test"
          deny:
            - { pkg: github.com/tickhold/tickhold/world/internal/entity }
            - { pkg: github.com/tickhold/tickhold/world/internal/interest }
            - { pkg: github.com/tickhold/tickhold/world/internal/zone }
            - { pkg: github.com/tickhold/tickhold/world/internal/view }
            - { pkg: github.com/tickhold/tickhold/world/internal/dispatch }
            - { pkg: github.com/tickhold/tickhold/world/internal/command }
            - { pkg: github.com/tickhold/tickhold/world/internal/space }
            - { pkg: github.com/tickhold/tickhold/world/internal/rules }
            - { pkg: github.com/tickhold/tickhold/world/game$ }
            - { pkg: github.com/tickhold/tickhold/world/internal/luagame }
            - { pkg: github.com/tickhold/tickhold/world$ }
        layer-entity:
          files:
            - "${base-path}/world/internal/entity/**"
            - "${base-path}/world/internal/interest/**"
            - "!$test"
          deny:
            - { pkg: github.com/tickhold/tickhold/world/internal/zone }
            - { pkg: github.com/tickhold/tickhold/world/internal/view }
            - { pkg: github.com/tickhold/tickhold/world/internal/dispatch }
            - { pkg: github.com/tickhold/tickhold/world/internal/command }
            - { pkg: github.com/tickhold/tickhold/world/internal/space }
            - { pkg: github.com/tickhold/tickhold/world/internal/rules }
            - { pkg: github.com/tickhold/tickhold/world/game$ }
            - { pkg: github.com/tickhold/tickhold/world/internal/luagame }
            - { pkg: github.com/tickhold/tickhold/world$ }
        layer-zone:
          files:
            - "${base-path}/world/internal/zone/**"
            - "!$test"
          deny:
            - { pkg: github.com/tickhold/tickhold/world/internal/view }
            - { pkg: github.com/tickhold/tickhold/world/internal/dispatch }
            - { pkg: github.com/tickhold/tickhold/world/internal/command }
            - { pkg: github.com/tickhold/tickhold/world/internal/space }
            - { pkg: github.com/tickhold/tickhold/world/internal/rules }
            - { pkg: github.com/tickhold/tickhold/world/game$ }
            - { pkg: github.com/tickhold/tickhold/world/internal/luagame }
            - { pkg: github.com/tickhold/tickhold/world$ }
        layer-view:
          files:
            - "${base-path}/world/internal/view/**"
            - "${base-path}/world/internal/dispatch/**"
            - "!$test"
          deny:
            - { pkg: github.com/tickhold/tickhold/world/internal/command }
            - { pkg: github.com/tickhold/tickhold/world/internal/space }
            - { pkg: github.com/tickhold/tickhold/world/internal/rules }
            - { pkg: github.com/tickhold/tickhold/world/game$ }
            - { pkg: github.com/tickhold/tickhold/world/internal/luagame }
            - { pkg: github.com/tickhold/tickhold/world$ }
        layer-command:
          files:
            - "${base-path}/world/internal/command/**"
            - "!$test"
          deny:
            - { pkg: github.com/tickhold/tickhold/world/internal/space }
            - { pkg: github.com/tickhold/tickhold/world/internal/rules }
            - { pkg: github.com/tickhold/tickhold/world/game$ }
            - { pkg: github.com/tickhold/tickhold/world/internal/luagame }
            - { pkg: github.com/tickhold/tickhold/world$ }
        layer-space:
          files:
            - "${base-path}/world/internal/space/**"
            - "!$test"
          deny:
            - { pkg: github.com/tickhold/tickhold/world/internal/rules }
            - { pkg: github.com/tickhold/tickhold/world/game$ }
            - { pkg: github.com/tickhold/tickhold/world/internal/luagame }
            - { pkg: github.com/tickhold/tickhold/world$ }
        layer-rules:
          files:
            - "${base-path}/world/internal/rules/**"
            - "!$test"
          deny:
            - { pkg: github.com/tickhold/tickhold/world/game$ }
            - { pkg: github.com/tickhold/tickhold/world/internal/luagame }
            - { pkg: github.com/tickhold/tickhold/world$ }
        layer-game:
          files:
            - "${base-path}/world/game/*.go"
            - "!$test"
          deny:
            - { pkg: github.com/tickhold/tickhold/world/internal/luagame }
            - { pkg: github.com/tickhold/tickhold/world$ }
        layer-lua:
          files:
            - "${base-path}/world/internal/luagame/**"
            - "!$test"
          deny:
            - { pkg: github.com/tickhold/tickhold/world$ }
        zone:
          files:
            - "${base-path}/world/*.go"
            - "${base-path}/world/{clock,game,geom,nav,saved,zoneio}/**"
            - "${base-path}/world/internal/{command,dispatch,entity,fold,interest,luagame,rules,schedule,space,undo,view,wire,zone}/**"
            - "!$test"
          deny:
            - { pkg: sync, desc: a zone has one owner and needs no locks }
            - { pkg: os, desc: a zone does no I/O }
            - { pkg: net, desc: a zone does no I/O }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
