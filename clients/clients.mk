# The Go, TypeScript, Rust and Java clients and their sample bots. The Makefile includes this.

LANGUAGES := go typescript rust java
PROBES := tests/clients/probes

.PHONY: generate-clients check-generated-clients $(foreach verb,build lint format,$(addprefix $(verb)-,clients $(LANGUAGES)))

build-clients: $(LANGUAGES:%=build-%)
lint-clients: $(LANGUAGES:%=lint-%)
format-clients: $(LANGUAGES:%=format-%)

# Generated code

TYPESCRIPT_TOOLS := clients/typescript/tools/node_modules
BUF_GENERATE := $(BIN)/buf generate --template clients/buf.gen.yaml

generate: generate-clients

generate-clients: .venv/.dev $(TYPESCRIPT_TOOLS)
	$(BUF_GENERATE)

check-generated-clients: .venv/.dev $(TYPESCRIPT_TOOLS)
	fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(BUF_GENERATE) --output "$$fresh" && \
	for code in clients/go/v1 clients/go/internal/decoder clients/typescript/src/generated; do \
		diff -ru $$code "$$fresh/$$code" || { echo "$$code is out of date: run make generate"; exit 1; }; \
	done

# Go

GO_SOURCES := clients/go clients/go-decoder bots/go $(PROBES)/go

build-go:
	cd bots/go && go build -o bot .

lint-go:
	gofmt -d $(GO_SOURCES)
	cd bots/go && go vet . cardref/...
	cd clients/go && go vet ../go-decoder/main.go

format-go:
	gofmt -w $(GO_SOURCES)

# TypeScript

BIOME := $(TYPESCRIPT_TOOLS)/.bin/biome check --config-path clients/typescript/tools --error-on-warnings \
	$(wildcard clients/typescript/src/*.ts) bots/typescript/src $(PROBES)/typescript

%/node_modules: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

build-typescript: clients/typescript/node_modules bots/typescript/node_modules
	cd bots/typescript && npm run --silent build

lint-typescript: $(TYPESCRIPT_TOOLS)
	$(BIOME)

format-typescript: $(TYPESCRIPT_TOOLS)
	$(BIOME) --write

# Rust

RUSTFMT := rustfmt --edition 2024 clients/rust/build.rs clients/rust/src/lib.rs bots/rust/src/main.rs \
	$(PROBES)/rust/src/bin/probe.rs

build-rust:
	cd bots/rust && cargo build --quiet --release

lint-rust:
	$(RUSTFMT) --check
	cd clients/rust && cargo clippy --quiet --release -- --deny warnings
	cd bots/rust && cargo clippy --quiet --release -- --deny warnings

format-rust:
	$(RUSTFMT)

# Java

JAVA_TOOLS := clients/java/tools/target/dependency
JAVA_SOURCES = $(shell find clients/java/src bots/java/bot/src $(PROBES)/java -name '*.java')
JAVA_FORMAT := java -jar $(JAVA_TOOLS)/google-java-format-all-deps.jar

$(JAVA_TOOLS): clients/java/tools/pom.xml
	rm -rf $@
	mvn --batch-mode --quiet --file $<

build-java:
	cd bots/java && mvn --batch-mode --quiet package

lint-java: $(JAVA_TOOLS)
	$(JAVA_FORMAT) --dry-run --set-exit-if-changed $(JAVA_SOURCES)
	java -Dorg.checkstyle.google.severity=error -cp '$(JAVA_TOOLS)/*' com.puppycrawl.tools.checkstyle.Main \
		-c /google_checks.xml $(JAVA_SOURCES)

format-java: $(JAVA_TOOLS)
	$(JAVA_FORMAT) --replace $(JAVA_SOURCES)
