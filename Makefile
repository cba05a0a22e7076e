LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
BUF  := $(CURDIR)/net/web/node_modules/.bin/buf
APIDIFF := go run golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5
VULN := go run golang.org/x/vuln/cmd/govulncheck@v1.10.0
NODE_MODULES := net/web/node_modules/.package-lock.json

RESIDENTS ?= 40
SEED      ?= 1
SEEDS     ?= 10000
BOTS      ?= 500
LEASE     ?= 8
MINUTES   ?= 60
FUZZTIME  ?= 30s
RECORDINGS ?= bin/recordings
PROGRAMS  ?= 100000

.PHONY: help build run test lint bench go-bench simulate simulate-cluster plant-bugs crash-test homestead-test cluster-test corpse-runs dungeons web generate
.PHONY: lint-go lint-web abuse fuzz compare-lua soak soak-race compatible vulnerabilities release release-test record replay csharp-test

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## build bin/worldserver and bin/worldbot
	CGO_ENABLED=0 go build -o bin/ ./cmd/worldserver ./cmd/worldbot

run: build ## run the demo world with some residents; pass flags with ARGS="..."
	exec bin/worldserver --set residents.count=$(RESIDENTS) $(ARGS)

test: build ## run every test; with Node and Chromium if they are there, and with RACE=1 under the race detector
	@sh scripts/test

lint: lint-go lint-web ## check the code, the tests and the direction of imports

lint-go:
	$(LINT) run

lint-web: $(NODE_MODULES)
	cd net/web && npm run -s lint

bench: build ## measure the workload crowd beside the floor and the peers, for 10 minutes
	bash scripts/bench

go-bench: ## run the Go benchmarks
	go test -run '^$$' -bench . ./...

simulate: ## run the fault simulator on SEEDS seeds, from SEED
	go test ./net/sim -run TestSeeds -v -count 1 -timeout 0 -seed $(SEED) -seeds $(SEEDS)

simulate-cluster: ## the same on several nodes, with partitions, drift and lost messages
	go test ./net/sim -run TestClusterSeeds -v -count 1 -timeout 0 -seed $(SEED) -seeds $(SEEDS)

plant-bugs: ## show that the simulator catches real bugs
	sh scripts/plant-bugs

crash-test: build ## kill the server KILLS (100) times while BOTS bots trade
	bash scripts/crash-test $(or $(KILLS),100) $(BOTS)

homestead-test: build ## kill the server KILLS (20) times while BOTS bots go round the homestead's economy
	bash scripts/crash-test $(or $(KILLS),20) $(BOTS) homestead

cluster-test: build ## kill, freeze and restart the parts of a realm of three nodes, under 3 × BOTS bots
	bash scripts/cluster-test $(BOTS) $(LEASE)

csharp-test: build ## build the C# client with the .NET SDK, and play it against a server and a cluster
	sh scripts/csharp-test

record: build ## record five scenarios of worldbot into RECORDINGS, before a change that should alter no output
	bash scripts/record $(RECORDINGS)

replay: build ## check that this build does what those recordings say
	find $(RECORDINGS) -name '*.replay' -print0 | xargs -0 -n 1 bin/worldserver replay

corpse-runs: build ## have 2,000 residents die and run back on real maps, for 10 minutes
	sh scripts/corpse-runs ../shared/data/mana

dungeons: build ## have 200 parties enter 200 dungeons, wipe and finish, and see the memory come back
	bash scripts/dungeons

abuse: ## set bad clients on a server while BOTS honest ones play, and compare their latency
	go test ./cmd/worldbot -run TestBadClients -v -count 1 -honest $(BOTS) -siege 30s

fuzz: ## fuzz each parser for FUZZTIME
	sh scripts/fuzz $(FUZZTIME)

compare-lua: ## compare what PROGRAMS generated scripts compute with lua5.1, from SEED
	lua5.1 -v
	go test ./world/internal/script/differential -count 1 -timeout 0 -seed $(SEED) -programs $(PROGRAMS)

soak: build ## see that nothing grows under 2,000 residents and 1,000 bots on real maps, in MINUTES
	bash scripts/soak ../shared/data/mana $(MINUTES)

soak-race: ## the same with a tenth of the bots for 5 minutes, under the race detector
	CGO_ENABLED=1 go build -race -o bin/race/ ./cmd/worldserver ./cmd/worldbot
	BIN=bin/race bash scripts/soak ../shared/data/mana 5 200 100

compatible: $(NODE_MODULES) ## check that the schema and the public Go API still serve programs written for the last release
	BUF='$(BUF)' APIDIFF='$(APIDIFF)' sh scripts/compatible $(RELEASED)

vulnerabilities: ## run govulncheck, which needs to reach its database
	$(VULN) ./...

release: ## build archives for Linux, macOS and Windows into dist/, with checksums
	bash scripts/release

release-test: ## run the programs from an archive, and from "go install"
	bash scripts/release-test

web: $(NODE_MODULES) ## rebuild the embedded pages from their TypeScript
	cd net/web && npm run -s build

generate: $(NODE_MODULES) ## rebuild the protocol's Go and TypeScript from its schema, the worlds' art and the reference
	cd proto && $(BUF) lint && $(BUF) generate
	go run ./world/internal/artgen
	go test ./cmd/worldserver/app ./cmd/worldbot -run TestTheManualHas -update

$(NODE_MODULES): net/web/package-lock.json
	cd net/web && npm ci --ignore-scripts --no-audit --no-fund
