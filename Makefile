# Each target fetches or builds what it needs, once, into ~/.cache/regstream. docs/development.md lists them.

export ORT_DISABLE_TELEMETRY := 1
# Every target has -trimpath, so that Go compiles a package once for all of them, in whichever checkout.
export GOFLAGS := $(sort $(shell go env GOFLAGS 2>/dev/null) -trimpath)

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo development)
# The labelled pages, for train and bench: a folder with train, dev and test.jsonl.gz.
DATA ?= ../shared/data/regions
# The folder of all data sets, for the annotators.
DATASETS ?= $(DATA)/..
SEEDS ?= 1
FUZZTIME ?= 3m
# By default, malloc returns each large tensor to the kernel, and training takes a third longer.
KEEP_MEMORY = MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=4000000000
PYTHON = env=$$(scripts/python.sh training) && PYTHONPATH=training $(KEEP_MEMORY) $$env/bin/python

.PHONY: build native demo stage dist install uninstall check-release test test-race test-kafka test-training chaos chaos-broken
.PHONY: chaos-unfenced bench-delivery memory fuzz lint check-deploy train train-spans train-headings train-risks
.PHONY: train-identifier fine-tune bench bench-identifiers bench-risks bench-annotators bench-documents bench-index
.PHONY: clean

build: native
	go build -ldflags '-X main.version=$(VERSION)' -o bin/regstream ./cmd/regstream
	@runtime=$$(scripts/onnxruntime.sh $(if $(filter 1,$(GPU)),gpu,cpu)) && rm -f bin/*.so && cp "$$runtime"/*.so bin/

# After this, plain `go build` and `go test` work too.
native:
	@scripts/onnxruntime.sh >/dev/null
	@library=$$(scripts/tokenizers.sh) && mkdir -p .build/lib && ln -sf "$$library/libtokenizers.a" .build/lib/

demo: build
	@bin/regstream demo

# The script gets PREFIX (by default /usr/local), DESTDIR and GPU from the environment, where a path needs no quoting.
stage: native
	@scripts/release.sh stage '$(VERSION)'

dist install: stage
	@scripts/release.sh $@ '$(VERSION)'

uninstall:
	@scripts/release.sh uninstall

check-release: stage
	@archive=$$(scripts/release.sh dist '$(VERSION)') && scripts/check-release.sh "$$archive" '$(VERSION)'

# Most tests wait for a broker, so more run at once than there are cores. lint runs go vet.
GO_TEST = go test -vet=off -p 3 -parallel 4 -timeout 20m

# The packages whose goroutines share the stream's state. The race detector would double the time of the others.
CONCURRENT = ./consumer ./producer ./pipeline ./inference ./internal/assemble ./internal/app/service/... \
	./internal/app/ingest ./internal/app/feed ./internal/kafka/... ./internal/httpserve ./internal/onnx ./internal/page

test: native
	@scripts/python.sh client >/dev/null
	$(GO_TEST) $$(go list ./... | grep -vxF "$$(go list $(CONCURRENT))")
	$(GO_TEST) -race $(CONCURRENT)

test-race: native
	@scripts/python.sh client >/dev/null
	$(GO_TEST) -race ./...

# A package asks for Apache Kafka by calling kafkatest.Main. withkafka starts one broker for them all.
test-kafka: native
	@scripts/python.sh client >/dev/null
	go run ./internal/testkit/withkafka $(GO_TEST) -count=1 \
		$$(grep -rlF --include='*_test.go' 'kafkatest.Main(' . | xargs dirname | sort -u)

# Threads that wait for each other are slow beside other work, and the models are tiny.
test-training: export OMP_NUM_THREADS = 1
test-training: build
	$(PYTHON) -m pytest -q training

SYSTEM_TEST = TEST_BROKER=kafka go test -count=1 -timeout 30m -v ./internal/systemtest

chaos: native
	@for seed in $(SEEDS); do \
		$(SYSTEM_TEST) -run '^TestChaos$$' -chaos.brokers 3 -chaos.pages 10000 -chaos.rounds 2 -chaos.seed $$seed \
			-chaos.delivery $(or $(DELIVERY),at-least-once) $(ARGS) || exit; done

# Passes only if the chaos test's checks catch a build that commits pages before they are acknowledged.
chaos-broken: native
	$(SYSTEM_TEST) -run '^TestChaos$$' -chaos.broken early $(ARGS)

# Passes only if they catch exactly-once delivery with no fencing.
chaos-unfenced: native
	$(SYSTEM_TEST) -run '^TestChaos$$' -chaos.delivery exactly-once -chaos.broken unfenced $(ARGS)

bench-delivery: native
	$(SYSTEM_TEST) -run '^TestTheCostOfExactlyOnce$$' -cost.pages 240 $(ARGS)

memory: native
	$(SYSTEM_TEST) -run '^TestOneDocumentUnderAMemoryCap$$' -memory.cap 1000000000
	go test -run '^$$' -bench '^BenchmarkMemory$$' -benchtime 1x ./internal/source
	$(SYSTEM_TEST) -run '^TestBacklog$$' -backlog.pages 100000
	TEST_BROKER=kafka go test -count=1 -v ./internal/assemble -run '^TestRestore$$' \
		-restore.documents 50000 -restore.bytes 40000
	go test -run '^$$' -bench ResidentMemory -benchtime 5000x ./inference

# Runs each fuzz target for FUZZTIME. The tests run only their seeds.
fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		echo "== $$name"; \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s $$(dirname $$file) || exit; done

# golangci-lint's cache holds absolute paths, so each checkout has its own.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/.build/golangci-lint
lint: native
	go vet ./...
	tools=$$(scripts/linters.sh) && GOGC=200 $$tools/golangci-lint run --allow-parallel-runners
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy

check-deploy:
	@tools=$$(scripts/linters.sh) && tools=$$tools:$$(scripts/promtool.sh) && PATH=$$tools:$$PATH && set -x && \
	promtool check config deploy/prometheus/prometheus.yml && promtool test rules deploy/prometheus/alerts_test.yml && \
	docker-compose --profile gpu --profile console --profile feed --profile ingest --profile index config --quiet && \
	deploy/kubernetes/check.sh

TRAIN = $(PYTHON) -m regstream_training --train $(DATA)/train.jsonl.gz --dev $(DATA)/dev.jsonl.gz

# Two rounds: the second fine-tunes the first's bundle. Both resume from .build/training/regions. A finished first
# round is run again too, so that it is refused if the data or the settings have changed.
ROUNDS = .build/training/regions

train:
	$(TRAIN) --language en $(ARGS) --work $(ROUNDS)/first.work --out $(ROUNDS)/first
	$(TRAIN) --rewrites subtle --epochs 2 --learning-rate 1.2e-4 --seed 2 --out models/regions $(ARGS) \
		--base $(ROUNDS)/first --work $(ROUNDS)/second.work

TAGGER = $(PYTHON) -m regstream_training.taggers --data $(DATASETS) --work .build/training

# The embedded bundles borrow the region model's tokenizer, and this one its words too.
train-risks: build
	$(PYTHON) -m regstream_training.risks --register $(DATASETS)/provisions/register.csv \
		--train $(DATASETS)/provisions/train.jsonl.gz --dev $(DATASETS)/provisions/dev.jsonl.gz \
		--regstream bin/regstream --work .build/training/risks \
		$(if $(OUT),--out "$(OUT)",--borrow --out models/risks) $(ARGS)

train-spans:
	$(TAGGER) spans --out models/spans $(ARGS) && rm models/spans/tokenizer.json

# It also learns from the labelled pages as our own reader gives them, with their fonts. Both commands exit with 1 for
# what they have to leave out: pages whose PDF is not there, and regions that can't be placed.
train-headings: build
	mkdir -p .build/training && cd $(DATASETS)/documents && \
		$(CURDIR)/bin/regstream extract --files-tesseract off --emit pages *.pdf \
		>$(CURDIR)/.build/training/read.jsonl || true
	bin/regstream align --pages .build/training/read.jsonl $(DATA)/train.jsonl.gz \
		>.build/training/own.jsonl 2>.build/training/align.log || true
	$(TAGGER) headings --out models/headings --pages .build/training/own.jsonl $(ARGS) && rm models/headings/tokenizer.json

IDENTIFIER = $(PYTHON) -m regstream_training.identifiers --train $(DATA)/train.jsonl.gz --dev $(DATA)/dev.jsonl.gz \
	--encoder models/risks --regstream bin/regstream --work .build/training/identifiers

train-identifier: build
	@test -n "$(NAME)" -a -n "$(OUT)" || \
		{ echo "usage: make train-identifier NAME=blocks|graphseg|sentence OUT=my-bundle" >&2; exit 2; }
	$(IDENTIFIER) "$(NAME)" --out "$(OUT)" $(ARGS)

.build/identifiers/%/manifest.json: $(wildcard training/regstream_training/identifiers/*.py) | build
	$(IDENTIFIER) $(if $(filter blocks graphseg,$*),$*,sentence --variant $*) --out $(@D)

# One command from corrected labels to a bundle. LABELS is Label Studio's export, or JSON Lines.
fine-tune: build
	@test -n "$(LABELS)" -a -n "$(OUT)" || \
		{ echo "usage: make fine-tune LABELS=export.json OUT=my-bundle [ONTOLOGY=ontology.json]" >&2; exit 2; }
	$(PYTHON) -m regstream_training --base models/regions --train "$(LABELS)" --align bin/regstream --out "$(OUT)" \
		--epochs 8 --batch-tokens 1024 --learning-rate 6e-5 $(if $(ONTOLOGY),--ontology "$(ONTOLOGY)") $(ARGS)

bench: build
	$(PYTHON) bench/compare.py $(or $(PAGES),$(DATA)/test.jsonl.gz)
	go test -run '^$$' -bench Feed -benchtime 3s ./inference -feed.pages $(abspath $(or $(PAGES),$(DATA)/test.jsonl.gz))

# It first trains the bundles that are missing.
bench-identifiers: build $(patsubst %,.build/identifiers/%/manifest.json,blocks graphseg transformer bilstm-crf)
	python3 bench/identifiers.py $(or $(PAGES),$(DATA)/test.jsonl.gz) .build/identifiers

bench-annotators: build
	env=$$(scripts/python.sh splitters) && $$env/bin/python bench/annotators.py $(DATASETS)

bench-risks: build
	$(PYTHON) bench/risks.py $(DATASETS) --unseen .build/training/risks/unseen $(ARGS)

bench-documents: build
	python3 bench/documents.py $(DATASETS)
	go test -run '^$$' -bench 'Pages$$/^2000?$$' ./internal/document/revision

INDEXED = eu-parliament-council-amld4-2015-849 ke-kenya-law-data-protection-act sg-mas-notice-626

bench-index: native
	go test ./internal/systemtest -v -timeout 0 -run AMillionProvisions $(ARGS) \
		-million.files "$(abspath $(or $(FILES),$(INDEXED:%=$(DATASETS)/documents/%.pdf)))"

clean:
	rm -rf bin dist .build/lib .build/stage
