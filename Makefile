# Each target fetches or builds what it needs, once, into ~/.cache/regstream. docs/development.md lists them.

export ORT_DISABLE_TELEMETRY := 1

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo development)
# The labelled pages, for train and bench: a folder with train, dev and test.jsonl.gz.
DATA ?= ../shared/data/regions
# The folder of all data sets, for the annotators.
DATASETS ?= $(DATA)/..
SEEDS ?= 1
FUZZTIME ?= 3m
PYTHON = env=$$(scripts/python.sh training) && PYTHONPATH=training $$env/bin/python

.PHONY: build native demo stage dist install uninstall check-release test test-kafka test-training chaos chaos-broken memory fuzz lint check-deploy train train-spans train-headings train-risks train-identifier fine-tune bench bench-identifiers bench-risks bench-annotators bench-documents clean

# build, stage and lint all use -trimpath, so that Go compiles each package once for the three.
build: native
	go build -trimpath -ldflags '-X main.version=$(VERSION)' -o bin/regstream ./cmd/regstream
	@runtime=$$(scripts/onnxruntime.sh $(if $(filter 1,$(GPU)),gpu,cpu)) && rm -f bin/*.so && cp "$$runtime"/*.so bin/

# After this, plain `go build` and `go test` work too.
native:
	@scripts/onnxruntime.sh >/dev/null
	@library=$$(scripts/tokenizers.sh) && mkdir -p .build/lib && ln -sf "$$library/libtokenizers.a" .build/lib/

demo: build
	@bin/regstream demo

# PREFIX (by default /usr/local), DESTDIR and GPU reach the script through the environment, where a path needs no quoting.
stage: native
	@scripts/release.sh stage '$(VERSION)'

dist install: stage
	@scripts/release.sh $@ '$(VERSION)'

uninstall:
	@scripts/release.sh uninstall

check-release: stage
	@archive=$$(scripts/release.sh dist '$(VERSION)') && scripts/check-release.sh "$$archive" '$(VERSION)'

test: native
	@scripts/python.sh client >/dev/null
	go test -race -timeout 20m ./...

# The tests in which the broker matters, against Apache Kafka, with a short run of the chaos test.
NOT_KAFKA = TheDemo|TheManual|Diff|Bench|Usage|HasExamples|Ligatures|EvalScores|LabelStudio|Fingerprints|NoCgo|ABadLineIs|TheBrokerKeeps|FeedsTrace|BatchLinks|DeadCollector|CarryRisks|HistoryReplays|ConnectedTrace|GoExample|SIGTERMDrains|NineTinyOnes
test-kafka: native
	@scripts/kafka.sh >/dev/null
	TEST_BROKER=kafka go test -race -count=1 -p 1 -timeout 20m -skip '$(NOT_KAFKA)' \
		./consumer ./producer ./internal/assemble ./internal/service ./internal/systemtest

test-training: build
	$(PYTHON) -m pytest -q training

SYSTEM_TEST = TEST_BROKER=kafka go test -count=1 -timeout 30m -v ./internal/systemtest

chaos: native
	@for seed in $(SEEDS); do $(SYSTEM_TEST) -run '^TestChaos$$' -chaos.pages 10000 -chaos.rounds 2 -chaos.seed $$seed || exit; done

# Passes only if the chaos test's checks catch a build that commits pages before they are acknowledged.
chaos-broken: native
	$(SYSTEM_TEST) -run '^TestChaos$$' -chaos.broken

memory: native
	$(SYSTEM_TEST) -run '^TestBacklog$$' -backlog.pages 100000
	TEST_BROKER=kafka go test -count=1 -v ./internal/assemble -run '^TestRestore$$' -restore.documents 50000 -restore.bytes 40000
	go test -run '^$$' -bench ResidentMemory -benchtime 5000x ./inference

# Runs each fuzz target for FUZZTIME. The tests run only their seeds.
fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		echo "== $$name"; go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s $$(dirname $$file) || exit; done

lint: native
	go vet -trimpath ./...
	tools=$$(scripts/linters.sh) && GOFLAGS="$$(go env GOFLAGS) -trimpath" $$tools/golangci-lint run
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy

check-deploy:
	@tools=$$(scripts/linters.sh) && tools=$$tools:$$(scripts/promtool.sh) && PATH=$$tools:$$PATH && set -x && \
	promtool check config deploy/prometheus/prometheus.yml && promtool test rules deploy/prometheus/alerts_test.yml && \
	docker-compose --profile gpu --profile console config --quiet && kubectl kustomize deploy/kubernetes/gpu >/dev/null

TRAIN = $(PYTHON) -m regstream_training --train $(DATA)/train.jsonl.gz --dev $(DATA)/dev.jsonl.gz

# A model that reads every token learns first, and is then taught to skim.
train:
	$(TRAIN) --group 1 --overlap 128 --work .build/training/whole --out .build/training/whole/regions $(ARGS)
	$(TRAIN) --base .build/training/whole/regions --distil --epochs 4 --batch-tokens 1024 --learning-rate 6e-5 \
		--work .build/training/skim --out models/regions $(ARGS)

TAGGER = $(PYTHON) -m regstream_training.taggers --data $(DATASETS) --work .build/training

# The embedded bundles borrow the region model's tokenizer, and this one its words too.
train-risks: build
	$(PYTHON) -m regstream_training.risks --register $(DATASETS)/provisions/register.csv --train $(DATASETS)/provisions/train.jsonl.gz \
		--dev $(DATASETS)/provisions/dev.jsonl.gz --regstream bin/regstream --work .build/training/risks $(if $(OUT),--out "$(OUT)",--borrow --out models/risks) $(ARGS)

train-spans:
	$(TAGGER) spans --out models/spans $(ARGS) && rm models/spans/tokenizer.json

# It also learns from the labelled pages as our own reader gives them, with their fonts. Both commands exit with 1 for
# what they have to leave out: pages whose PDF is not there, and regions that can't be placed.
train-headings: build
	mkdir -p .build/training && cd $(DATASETS)/documents && $(CURDIR)/bin/regstream extract --files-tesseract off --emit pages *.pdf \
		>$(CURDIR)/.build/training/read.jsonl || true
	bin/regstream align --pages .build/training/read.jsonl $(DATA)/train.jsonl.gz >.build/training/own.jsonl 2>.build/training/align.log || true
	$(TAGGER) headings --out models/headings --pages .build/training/own.jsonl $(ARGS) && rm models/headings/tokenizer.json

IDENTIFIER = $(PYTHON) -m regstream_training.identifiers --train $(DATA)/train.jsonl.gz --dev $(DATA)/dev.jsonl.gz \
	--encoder models/risks --regstream bin/regstream --work .build/training/identifiers

train-identifier: build
	@test -n "$(NAME)" -a -n "$(OUT)" || { echo "usage: make train-identifier NAME=blocks|graphseg|sentence OUT=my-bundle" >&2; exit 2; }
	$(IDENTIFIER) "$(NAME)" --out "$(OUT)" $(ARGS)

.build/identifiers/%/manifest.json: $(wildcard training/regstream_training/identifiers/*.py) | build
	$(IDENTIFIER) $(if $(filter blocks graphseg,$*),$*,sentence --variant $*) --out $(@D)

# One command from corrected labels to a bundle. LABELS is Label Studio's export, or JSON Lines.
fine-tune: build
	@test -n "$(LABELS)" -a -n "$(OUT)" || { echo "usage: make fine-tune LABELS=export.json OUT=my-bundle [ONTOLOGY=ontology.json]" >&2; exit 2; }
	$(PYTHON) -m regstream_training --base models/regions --train "$(LABELS)" --align bin/regstream --out "$(OUT)" \
		--batch-tokens 1024 --learning-rate 6e-5 $(if $(ONTOLOGY),--ontology "$(ONTOLOGY)") $(ARGS)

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
	go test -run '^$$' -bench Search ./internal/risk

bench-documents: build
	python3 bench/documents.py $(DATASETS)
	go test -run '^$$' -bench TwoThousandPages ./internal/revision

clean:
	rm -rf bin dist .build/lib .build/stage
