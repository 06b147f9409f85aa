# The generated code that is committed. Rust and Java generate theirs when they build.
version: v2
clean: true
inputs:
  - directory: proto
    paths:
      - proto/cardref/v1/referee.proto
      - proto/cardref/v1/table.proto
      - proto/cardref/v1/uno.proto
      - proto/cardref/v1/uno_hearts.proto
plugins:
  # `go run`, unlike `go tool`, heeds GOFLAGS and so shares what the client's build has compiled.
  - local: [go, -C, clients/go, run, google.golang.org/protobuf/cmd/protoc-gen-go]
    out: clients/go/v1
    opt: module=cardref/v1
  - local: [go, -C, clients/go, run, google.golang.org/grpc/cmd/protoc-gen-go-grpc]
    out: clients/go/v1
    opt: module=cardref/v1
  - local: [go, -C, clients/go, run, ../go-decoder/main.go]
    out: clients/go/internal/decoder
    strategy: all
  - local: clients/typescript/tools/node_modules/.bin/protoc-gen-ts_proto
    out: clients/typescript/src/generated
    strategy: all
    opt:
      - env=node
      - exportCommonSymbols=false
      - importSuffix=.js
      - oneof=unions-value
      - outputJsonMethods=false
      - outputPartialMethods=false
      - outputServices=grpc-js
      - removeEnumPrefix=true
      - unrecognizedEnum=false
      - useOptionals=messages
