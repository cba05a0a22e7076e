version: v2
plugins:
  - local: [go, tool, protoc-gen-go]
    out: .
    opt: paths=source_relative
  - local: ../net/web/node_modules/.bin/protoc-gen-es
    out: ../net/web/client/src/gen
    opt: [target=ts, import_extension=js]
