package onnx

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	ort "github.com/yalue/onnxruntime_go"
)

// Task is what a Hugging Face model was exported for, by optimum's name.
type Task string

// With NoExport, only a bundle with a manifest will do.
const (
	TokenClassification Task = "token-classification"
	FeatureExtraction   Task = "feature-extraction"
	NoExport            Task = ""
)

const (
	configFile = "config.json"
	// An export is not named after its folder, since moving a model must not change its snippets' ids.
	exportName = "huggingface"

	classifierWindow = 512
	encoderWindow    = 128 // as our own encoder has
)

// Where optimum and the hub's ONNX repositories put the graph.
var exportGraphs = []string{"model.onnx", "onnx/model.onnx", "model_quantized.onnx", "onnx/model_quantized.onnx"}

// These architectures start their positions after the padding id.
var shiftedPositions = []string{"roberta", "xlm-roberta", "camembert", "mpnet", "longformer"}

// exportConfig is what we read of an export's config.json.
type exportConfig struct {
	ModelType  string            `json:"model_type"`
	Positions  int               `json:"max_position_embeddings"`
	PadID      int64             `json:"pad_token_id"`
	Labels     map[string]string `json:"id2label"`
	HiddenSize int               `json:"hidden_size"`
}

// readExport makes a manifest for a folder that has none.
func (b *Bundle) readExport(task Task) error {
	if task == NoExport {
		return errors.New("it has no " + ManifestFile)
	}
	data, err := b.ReadFile(configFile)
	if err != nil {
		return fmt.Errorf("has neither a bundle's %s nor a Hugging Face export's %s", ManifestFile, configFile)
	}
	export := exportConfig{Positions: classifierWindow}
	if err := json.Unmarshal(data, &export); err != nil {
		return fmt.Errorf("%s: %w", configFile, err)
	}
	if task == FeatureExtraction {
		b.Manifest, err = export.asEncoder()
	} else {
		b.Manifest, err = export.asClassifier()
	}
	if err != nil {
		return err
	}
	return b.findGraph(task)
}

// asClassifier has FRIDAY's own settings.
func (c exportConfig) asClassifier() (Manifest, error) {
	tags, err := orderTags(c.Labels)
	if err != nil {
		return Manifest{}, fmt.Errorf("%s: %w", configFile, err)
	}
	if slices.Contains(shiftedPositions, c.ModelType) {
		c.Positions -= int(c.PadID) + 1
	}
	window := min(c.Positions, classifierWindow)
	return Manifest{
		Name: exportName, Output: "logits", Window: window, Overlap: window / 2, PadID: c.PadID,
		CutAt: "words", IgnoreOThreshold: 4, MinSnippetLength: 10, Heads: []HeadSpec{{TagsHead, tags}},
	}, nil
}

func (c exportConfig) asEncoder() (Manifest, error) {
	if c.HiddenSize < 1 {
		return Manifest{}, errors.New(configFile + " has no hidden_size")
	}
	return Manifest{Name: exportName, Output: "last_hidden_state", Window: encoderWindow, Dimensions: c.HiddenSize}, nil
}

// findGraph completes an export's manifest with its graph, and the digest.
func (b *Bundle) findGraph(task Task) error {
	found := slices.IndexFunc(exportGraphs, b.has)
	if found < 0 {
		return fmt.Errorf("has no model.onnx: make one with `optimum-cli export onnx --task %s`", task)
	}
	graph := exportGraphs[found]
	b.Graphs.CPU, b.Graphs.CUDA = graph, graph
	parts := []string{configFile, TokenizerFile, graph}
	for _, weights := range []string{graph + "_data", graph + ".data"} {
		if b.has(weights) {
			parts = append(parts, weights)
		}
	}
	digest, err := b.hash(parts...)
	if err != nil {
		return err
	}
	b.Digest = digest
	return b.findInputs(graph)
}

func (b *Bundle) has(name string) bool {
	_, err := fs.Stat(b.files, name)
	return err == nil
}

func (b *Bundle) findInputs(graph string) error {
	inputs, _, err := ort.GetInputOutputInfo(filepath.Join(b.dir, graph))
	if err != nil {
		return fmt.Errorf("%s: %w", graph, err)
	}
	for _, input := range inputs {
		switch input.Name {
		case "input_ids":
			b.Inputs.IDs = input.Name
		case "attention_mask":
			b.Inputs.Mask = input.Name
		case "token_type_ids":
			b.Inputs.Types = input.Name
		default:
			return fmt.Errorf("%s takes %s, but only input_ids, attention_mask and token_type_ids are supported",
				graph, input.Name)
		}
	}
	return nil
}
