module github.com/tickhold/tickhold

go 1.26.0

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/klauspost/compress v1.20.5
	github.com/pelletier/go-toml/v2 v2.4.3
	golang.org/x/text v0.45.0
	google.golang.org/protobuf v1.36.12
)

require github.com/google/go-cmp v0.7.0 // indirect

tool google.golang.org/protobuf/cmd/protoc-gen-go
