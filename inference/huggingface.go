package inference

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	ort "github.com/yalue/onnxruntime_go"
)

// tagsHead is the one head of a Hugging Face export, whose classes are tags such as B-obligation.
const tagsHead = "tags"

// Where optimum and the hub's ONNX repositories put the graph.
var exportGraphs = []string{"model.onnx", "onnx/model.onnx", "model_quantized.onnx", "onnx/model_quantized.onnx"}

// These architectures start their positions after the padding id.
var shiftedPositions = []string{"roberta", "xlm-roberta", "camembert", "mpnet", "longformer"}

// readHuggingFace makes a manifest for a plain token-classification export, with FRIDAY's own settings.
func (b *bundle) readHuggingFace() error {
	hf := struct {
		ModelType string            `json:"model_type"`
		Positions int               `json:"max_position_embeddings"`
		PadID     int64             `json:"pad_token_id"`
		Labels    map[string]string `json:"id2label"`
	}{Positions: 512}
	if err := b.readConfig(&hf); err != nil {
		return err
	}
	tags, err := orderTags(hf.Labels)
	if err != nil {
		return fmt.Errorf("config.json: %w", err)
	}
	if slices.Contains(shiftedPositions, hf.ModelType) {
		hf.Positions -= int(hf.PadID) + 1
	}
	window := min(hf.Positions, 512)
	// The name is not the folder's, since moving a model must not change its snippets' ids.
	b.manifest = manifest{
		Name: "huggingface", Output: "logits", Window: window, Overlap: window / 2, PadID: hf.PadID,
		CutAt: "words", IgnoreOThreshold: 4, MinSnippetLength: 10, Heads: []headSpec{{tagsHead, tags}},
	}
	return b.findGraph("token-classification")
}

func (b *bundle) readConfig(into any) error {
	data, err := fs.ReadFile(b.files, "config.json")
	if err != nil {
		return fmt.Errorf("has neither a bundle's %s nor a Hugging Face export's config.json", manifestFile)
	} else if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("config.json: %w", err)
	}
	return nil
}

// findGraph completes the manifest of an export for one of optimum's tasks.
func (b *bundle) findGraph(task string) (err error) {
	found := slices.IndexFunc(exportGraphs, func(name string) bool { _, err := fs.Stat(b.files, name); return err == nil })
	if found < 0 {
		return fmt.Errorf("has no model.onnx: make one with `optimum-cli export onnx --task %s`", task)
	}
	graph := exportGraphs[found]
	b.Graphs.CPU, b.Graphs.CUDA = graph, graph
	parts := []string{"config.json", tokenizerFile, graph}
	for _, weights := range []string{graph + "_data", graph + ".data"} {
		if _, err := fs.Stat(b.files, weights); err == nil {
			parts = append(parts, weights)
		}
	}
	if b.digest, err = b.hash(parts...); err != nil {
		return err
	}
	return b.findInputs(graph)
}

func (b *bundle) findInputs(graph string) error {
	inputs, _, err := ort.GetInputOutputInfo(filepath.Join(b.dir, graph))
	if err != nil {
		return fmt.Errorf("%s: %w", graph, err)
	}
	known := map[string]*string{"input_ids": &b.Inputs.IDs, "attention_mask": &b.Inputs.Mask, "token_type_ids": &b.Inputs.Types}
	for _, input := range inputs {
		if known[input.Name] == nil {
			return fmt.Errorf("%s takes %s, but only input_ids, attention_mask and token_type_ids are supported", graph, input.Name)
		}
		*known[input.Name] = input.Name
	}
	return nil
}

func orderTags(byID map[string]string) ([]string, error) {
	tags := make([]string, len(byID))
	var seen []string
	for i := range tags {
		tags[i] = byID[strconv.Itoa(i)]
		boundary, _ := splitTag(tags[i])
		if boundary == "" {
			return nil, fmt.Errorf("id2label[%d] is %q, not a BIO or BIOE tag such as O, B, I-obligation or E-obligation", i, tags[i])
		}
		seen = append(seen, boundary)
	}
	if !slices.Contains(seen, "O") || !slices.Contains(seen, "B") {
		return nil, errors.New("id2label needs the tag O and at least one B tag")
	}
	return tags, nil
}

var boundaryOf = map[string]string{"O": "O", "B": "B", "I": "I", "E": "E", "L": "E", "S": "S", "U": "S"}

// splitTag gives a tag's boundary class, or "" if it has none, and its kind.
func splitTag(tag string) (boundary, kind string) {
	if len(tag) > 1 && (tag[1] == '-' || tag[1] == '_') {
		tag, kind = tag[:1], tag[2:]
	}
	return boundaryOf[strings.ToUpper(tag)], strings.ToLower(kind)
}

// splitTags sums an export's tags into a boundary head and, if they name more than one kind, a kind head.
func splitTags(tags Head) map[string]Head {
	var boundaries, kinds []string
	for _, tag := range tags.Classes {
		boundary, kind := splitTag(tag)
		boundaries, kinds = append(boundaries, boundary), append(kinds, kind)
	}
	heads := map[string]Head{"boundary": tags.grouped(boundaries)}
	if kind := tags.grouped(kinds); len(kind.Classes) > 1 {
		heads["kind"] = kind
	}
	return heads
}

// grouped adds up the classes that have the same name in groups, and drops those named "".
func (h Head) grouped(groups []string) Head {
	classes := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(groups))), func(g string) bool { return g == "" })
	tokens := len(h.Probabilities) / len(h.Classes)
	sums := make([]float32, tokens*len(classes))
	for from, group := range groups {
		if to := slices.Index(classes, group); to >= 0 {
			for token := range tokens {
				sums[token*len(classes)+to] += h.Probabilities[token*len(groups)+from]
			}
		}
	}
	return Head{classes, sums}
}
