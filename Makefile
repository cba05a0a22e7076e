LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
BUF  := go run github.com/bufbuild/buf/cmd/buf@v1.75.0
NODE_MODULES := net/web/node_modules/.package-lock.json

RESIDENTS ?= 40
SEED      ?= 1
SEEDS     ?= 10000
KILLS     ?= 100
BOTS      ?= 500
LEASE     ?= 8

.PHONY: help build run test lint bench go-bench simulate simulate-cluster plant-bugs crash-test cluster-test corpse-runs dungeons web generate

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## build bin/worldserver and bin/worldbot
	CGO_ENABLED=0 go build -o bin/ ./cmd/worldserver ./cmd/worldbot

run: build ## run the demo world with some residents; pass flags with ARGS="..."
	exec bin/worldserver --set residents.count=$(RESIDENTS) $(ARGS)

test: build ## run every test; with the race detector, Node and Chromium if they are there
	@sh scripts/test

lint: $(NODE_MODULES) ## check the code, the tests and the direction of imports
	$(LINT) run
	cd net/web && npm run -s lint

bench: build ## measure the workload crowd beside the floor and the peers, for 10 minutes
	bash scripts/bench

go-bench: ## run the Go benchmarks
	go test -run '^$$' -bench . ./...

simulate: ## run the fault simulator on SEEDS seeds, from SEED
	go test ./net/sim -run TestSeeds -v -count 1 -timeout 0 -seed $(SEED) -seeds $(SEEDS)

simulate-cluster: ## the same on several nodes, with partitions, drift and lost messages
	go test ./net/sim -run TestClusterSeeds -v -count 1 -timeout 0 -seed $(SEED) -seeds $(SEEDS)

plant-bugs: ## show that the simulator catches ten real bugs
	sh scripts/plant-bugs

crash-test: build ## kill the server KILLS times while 500 bots trade
	bash scripts/crash-test $(KILLS)

cluster-test: build ## kill, freeze and restart the parts of a realm of three nodes, under 3 × BOTS bots
	bash scripts/cluster-test $(BOTS) $(LEASE)

corpse-runs: build ## have 2,000 residents die and run back on real maps, for 10 minutes
	sh scripts/corpse-runs ../shared/data/mana

dungeons: build ## have 200 parties enter 200 dungeons, wipe and finish, and see the memory come back
	bash scripts/dungeons

web: $(NODE_MODULES) ## rebuild the embedded pages from their TypeScript
	cd net/web && npm run -s build

generate: $(NODE_MODULES) ## rebuild the protocol's Go and TypeScript from its schema, and the demo's tileset
	cd proto && $(BUF) lint && $(BUF) generate
	go run ./world/demo/internal/paint >world/demo/files/vale.png

$(NODE_MODULES): net/web/package-lock.json
	cd net/web && npm ci --ignore-scripts --no-audit --no-fund
