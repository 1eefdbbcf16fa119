package inference

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"regstream/internal/snippet"
)

const (
	manifestFile   = "manifest.json"
	tokenizerFile  = "tokenizer.json"
	manifestFormat = 1
)

// manifest is a bundle's manifest.json, which docs/bundles.md describes.
type manifest struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	Graphs struct {
		CPU  string `json:"cpu"`
		CUDA string `json:"cuda"`
	} `json:"graphs"`
	Inputs           inputNames      `json:"inputs"`
	Output           string          `json:"output"`
	Layout           string          `json:"layout"`
	Groups           grouping        `json:"groups"`
	Window           int             `json:"window"`
	Overlap          int             `json:"overlap"`
	PadID            int64           `json:"pad_id"`
	CutAt            string          `json:"cut_at"`
	IgnoreOThreshold int             `json:"ignore_o_threshold"`
	MinSnippetLength int             `json:"min_snippet_length"`
	Heads            []headSpec      `json:"heads"`
	Labels           []snippet.Label `json:"labels"`
	Words            struct {
		File     string `json:"file"`
		Features string `json:"features"`
	} `json:"words"`
	Rows struct {
		Scheme string `json:"scheme"`
		Slots  int    `json:"slots"`
	} `json:"rows"`
	Segments struct {
		Identifier  string    `json:"identifier"`
		Features    string    `json:"features"`
		Cues        int       `json:"cues"`
		Transitions []float32 `json:"transitions"`
	} `json:"segments"`
	Dimensions int    `json:"dimensions"` // of an encoder's states, which it has in place of heads
	Borrows    string `json:"borrows"`    // the checksum of a table of words that its graph lacks
	Ranker     struct {
		File        string     `json:"file"`
		Features    string     `json:"features"`
		Calibration [3]float64 `json:"calibration"`
	} `json:"ranker"`
	Calibration snippet.Calibration `json:"calibration"`
	SHA256      map[string]string   `json:"sha256"`
}

// inputNames are the graph's names for its inputs. It needs IDs, or else Vectors.
type inputNames struct {
	IDs     string `json:"ids"`
	Mask    string `json:"mask"`
	Layout  string `json:"layout"`
	Types   string `json:"types"`
	Cues    string `json:"cues"`
	Sizes   string `json:"sizes"`
	Vectors string `json:"vectors"`
}

type headSpec struct {
	Name    string   `json:"name"`
	Classes []string `json:"classes"`
}

const evidencePieces = 6

type bundle struct {
	manifest
	files  fs.FS
	dir    string // "" if embedded
	digest [sha256.Size]byte
}

// openBundle reads the model in dir, or the embedded one if dir is "". readExport reads a folder with no manifest.
// ONNX Runtime must be loaded.
func openBundle(dir string, embedded fs.FS, readExport func(*bundle) error) (*bundle, error) {
	b := &bundle{files: embedded, dir: dir}
	if dir != "" {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, errors.New("no such folder")
		}
		b.files = os.DirFS(dir)
	}
	data, err := fs.ReadFile(b.files, manifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return b, readExport(b)
	} else if err != nil {
		return nil, err
	}
	b.files, b.digest = borrowing{b.files}, sha256.Sum256(data) // the manifest holds the other files' checksums
	if err := json.Unmarshal(data, &b.manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", manifestFile, err)
	}
	if err := b.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", manifestFile, err)
	}
	if dir == "" { // the tests check these, and a command starts sooner for it
		return b, nil
	}
	return b, b.verify()
}

func (m *manifest) validate() error {
	switch {
	case m.Format != manifestFormat:
		return fmt.Errorf("format is %d, and this release reads format %d", m.Format, manifestFormat)
	case m.Name == "" || m.Graphs.CPU == "" || m.Inputs.IDs+m.Inputs.Vectors == "" || m.Output == "":
		return errors.New("name, graphs.cpu, inputs.ids and output are required")
	case m.Inputs.Layout != "" && m.Layout != layoutScheme:
		return fmt.Errorf("layout is %q, and this release computes %q", m.Layout, layoutScheme)
	case m.Groups.Size > 1 && m.Groups.Scheme != groupsScheme:
		return fmt.Errorf("groups.scheme is %q, and this release computes %q", m.Groups.Scheme, groupsScheme)
	case m.Groups.Size > 1 && m.Inputs.Sizes == "":
		return errors.New("groups needs inputs.sizes")
	case m.Dimensions < 0 || m.Dimensions > 1<<16:
		return fmt.Errorf("dimensions is %d", m.Dimensions)
	case m.Groups.Size < 0 || m.Groups.Size > largestGroup:
		return fmt.Errorf("groups.size is %d, not from 1 to %d", m.Groups.Size, largestGroup)
	case m.Words.File != "" && m.Words.Features != wordsScheme:
		return fmt.Errorf("words.features is %q, and this release computes %q", m.Words.Features, wordsScheme)
	case len(m.Calibration.Confidence) != 0 && len(m.Calibration.Confidence) != evidencePieces, m.Calibration.LabelTemperature < 0:
		return fmt.Errorf("calibration needs %d weights for confidence, and a positive label_temperature", evidencePieces)
	case m.Overlap < 0 || m.IgnoreOThreshold < 0 || m.MinSnippetLength < 0:
		return errors.New("overlap, ignore_o_threshold and min_snippet_length must not be negative")
	}
	for _, head := range m.Heads {
		if len(head.Classes) == 0 {
			return fmt.Errorf("the head %s has no classes", head.Name)
		}
	}
	for _, l := range m.Labels {
		if !slices.Contains(m.classes("theme"), l.Theme) || !slices.Contains(m.classes("topic"), l.Topic) ||
			!slices.Contains(m.classes("subtopic"), l.Topic+"-"+l.Subtopic) {
			return fmt.Errorf("the heads cannot predict the label %s-%s-%s", l.Theme, l.Topic, l.Subtopic)
		}
	}
	return nil
}

// findsRegions checks what only a region model needs.
func (m *manifest) findsRegions() error {
	switch {
	case m.Segments.Identifier != "":
		return fmt.Errorf("it is for the identifier %s: name it in identifier_model", m.Segments.Identifier)
	case m.classes(tagsHead) != nil && len(m.Heads) == 1:
	case !slices.Contains(m.classes("boundary"), "O") || !slices.Contains(m.classes("boundary"), "B"):
		return errors.New(manifestFile + ": heads needs one named boundary, with the classes O and B")
	case m.CutAt != "lines" && m.CutAt != "words":
		return fmt.Errorf("%s: cut_at is %q, not lines or words", manifestFile, m.CutAt)
	}
	return nil
}

func (m *manifest) classes(head string) []string {
	for _, h := range m.Heads {
		if h.Name == head {
			return h.Classes
		}
	}
	return nil
}

// width is the number of logits for each group.
func (m *manifest) width() int {
	width := 0
	for _, head := range m.Heads {
		width += len(head.Classes)
	}
	return width
}

// names lists the files that the model is made of.
func (b *bundle) names() []string {
	return slices.DeleteFunc([]string{tokenizerFile, b.Graphs.CPU, b.Graphs.CUDA, b.Words.File, b.Ranker.File}, func(name string) bool {
		return name == "" || (name == tokenizerFile && b.Inputs.Vectors != "")
	})
}

func (b *bundle) verify() error {
	for _, name := range b.names() {
		sum, err := b.hash(name)
		if err != nil {
			return err
		}
		if hex.EncodeToString(sum[:]) != b.SHA256[name] {
			return fmt.Errorf("%s does not have the checksum that %s gives: it is damaged, or from another bundle", name, manifestFile)
		}
	}
	return nil
}

func (b *bundle) hash(names ...string) (sum [sha256.Size]byte, err error) {
	hash := sha256.New()
	for _, name := range names {
		file, err := b.files.Open(name)
		if err != nil {
			return sum, err
		}
		_, err = io.Copy(hash, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return sum, fmt.Errorf("%s: %w", name, err)
		}
	}
	return [sha256.Size]byte(hash.Sum(nil)), nil
}
