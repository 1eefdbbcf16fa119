package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"regstream/internal/text/tagging"
)

// The files that a bundle has under fixed names.
const (
	ManifestFile  = "manifest.json"
	TokenizerFile = "tokenizer.json"
)

const (
	manifestFormat = 1
	mostDimensions = 1 << 16
)

// Manifest is a bundle's manifest.json, which the manual describes. It has the fields of every kind of model, and each
// model's package checks its own.
type Manifest struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	Graphs struct {
		CPU  string `json:"cpu"`
		CUDA string `json:"cuda"`
		// IsFused says that the CPU's graph has nothing left to optimise, so trying would only slow the start.
		IsFused bool `json:"cpu_fused"`
	} `json:"graphs"`
	Inputs  InputNames        `json:"inputs"`
	Output  string            `json:"output"`
	Layout  string            `json:"layout"`
	Window  int               `json:"window"`
	Overlap int               `json:"overlap"`
	PadID   int64             `json:"pad_id"`
	Heads   []HeadSpec        `json:"heads"`
	Borrows string            `json:"borrows"` // the checksum of a table of words that its graph lacks
	SHA256  map[string]string `json:"sha256"`

	// Of a token model.
	Language         string              `json:"language"` // "en", or "" for any
	Groups           Groups              `json:"groups"`
	CutAt            string              `json:"cut_at"`
	IgnoreOThreshold int                 `json:"ignore_o_threshold"`
	MinSnippetLength int                 `json:"min_snippet_length"`
	Labels           []tagging.Label     `json:"labels"`
	Calibration      tagging.Calibration `json:"calibration"`
	Words            struct {
		File     string `json:"file"`
		Features string `json:"features"`
	} `json:"words"`

	// Of the headings tagger.
	Rows struct {
		Scheme string `json:"scheme"`
		Slots  int    `json:"slots"`
	} `json:"rows"`

	// Of an identifier's classifier.
	Segments struct {
		Identifier  string    `json:"identifier"`
		Features    string    `json:"features"`
		Cues        int       `json:"cues"`
		Transitions []float32 `json:"transitions"`
	} `json:"segments"`

	// Of an encoder, which has states of so many dimensions in place of heads.
	Dimensions int `json:"dimensions"`
	Ranker     struct {
		File        string     `json:"file"`
		Features    string     `json:"features"`
		Calibration [3]float64 `json:"calibration"`
	} `json:"ranker"`
}

// InputNames are the graph's names for its inputs. It needs IDs, or else Vectors.
type InputNames struct {
	IDs     string `json:"ids"`
	Mask    string `json:"mask"`
	Layout  string `json:"layout"`
	Types   string `json:"types"`
	Cues    string `json:"cues"`
	Sizes   string `json:"sizes"`
	Vectors string `json:"vectors"`
	// CUDAMask is a mask that only the CUDA graph takes.
	CUDAMask string `json:"cuda_mask"`
}

// HeadSpec names one of a model's predictions, and its classes.
type HeadSpec struct {
	Name    string   `json:"name"`
	Classes []string `json:"classes"`
}

// Groups says which tokens a model that skims reads as one. Without it, each token is a group.
type Groups struct {
	Scheme string  `json:"scheme"`
	Size   int     `json:"size"`
	Stops  []int64 `json:"stops"` // tokens that may end a provision inside a long line
	Cues   []int64 `json:"cues"`  // tokens that stand alone
}

func (m *Manifest) validate() error {
	weights := len(m.Calibration.Confidence)
	switch {
	case m.Format != manifestFormat:
		return fmt.Errorf("format is %d, and this release reads format %d", m.Format, manifestFormat)
	case m.Name == "" || m.Graphs.CPU == "" || m.Inputs.IDs+m.Inputs.Vectors == "" || m.Output == "":
		return errors.New("name, graphs.cpu, inputs.ids and output are required")
	case m.Inputs.Layout != "" && m.Layout != layoutScheme:
		return fmt.Errorf("layout is %q, and this release computes %q", m.Layout, layoutScheme)
	case m.Dimensions < 0 || m.Dimensions > mostDimensions:
		return fmt.Errorf("dimensions is %d", m.Dimensions)
	case weights != 0 && weights != tagging.EvidencePieces,
		min(m.Calibration.LabelTemperature, m.Calibration.KindTemperature) < 0:
		return fmt.Errorf("calibration needs %d weights for confidence, and positive temperatures",
			tagging.EvidencePieces)
	case m.Language != "" && m.Language != "en":
		return fmt.Errorf("language is %q: it must be en, or left out for any", m.Language)
	case m.Overlap < 0 || m.IgnoreOThreshold < 0 || m.MinSnippetLength < 0:
		return errors.New("overlap, ignore_o_threshold and min_snippet_length must not be negative")
	}
	for _, head := range m.Heads {
		if len(head.Classes) == 0 {
			return fmt.Errorf("the head %s has no classes", head.Name)
		}
	}
	for _, label := range m.Labels {
		if !m.predicts(label) {
			return fmt.Errorf("the heads cannot predict the label %s-%s-%s", label.Theme, label.Topic, label.Subtopic)
		}
	}
	return nil
}

func (m *Manifest) predicts(label tagging.Label) bool {
	return slices.Contains(m.Classes("theme"), label.Theme) &&
		slices.Contains(m.Classes("topic"), label.Topic) &&
		slices.Contains(m.Classes("subtopic"), label.Topic+"-"+label.Subtopic)
}

// Classes gives a head's classes, or nil if there is no such head.
func (m *Manifest) Classes(head string) []string {
	for _, spec := range m.Heads {
		if spec.Name == head {
			return spec.Classes
		}
	}
	return nil
}

// width is how many numbers the graph gives for each row.
func (m *Manifest) width() int {
	width := 0
	for _, head := range m.Heads {
		width += len(head.Classes)
	}
	return cmp.Or(width, m.Dimensions)
}

// SchemeError says that a field of the manifest names a way to compute features that this release does not have.
func SchemeError(field, named, computed string) error {
	return fmt.Errorf("%s: %s is %q, and this release computes %q", ManifestFile, field, named, computed)
}
