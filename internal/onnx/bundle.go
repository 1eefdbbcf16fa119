package onnx

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"regstream/models"
)

// Digest names all that a model's results depend on.
type Digest = [sha256.Size]byte

// Bundle is a folder with a model.
type Bundle struct {
	Manifest
	Digest Digest

	files fs.FS
	dir   string // "" if embedded
}

// OpenBundle reads the model in dir, or the embedded one if dir is "". A folder with no manifest is read as a Hugging
// Face export for a task, which needs the runtime to be loaded.
func OpenBundle(dir string, embedded fs.FS, export Task) (*Bundle, error) {
	b := &Bundle{files: embedded, dir: dir}
	if dir != "" {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, errors.New("no such folder")
		}
		b.files = os.DirFS(dir)
	}
	data, err := b.ReadFile(ManifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return b, b.readExport(export)
	}
	if err != nil {
		return nil, err
	}
	if _, err := fs.Stat(b.files, TokenizerFile); err != nil {
		b.files = borrowing{b.files}
	}
	b.Digest = sha256.Sum256(data) // the manifest holds the other files' checksums
	if err := json.Unmarshal(data, &b.Manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", ManifestFile, err)
	}
	if err := b.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", ManifestFile, err)
	}
	if dir == "" { // the tests check the embedded files, and a command starts sooner for it
		return b, nil
	}
	return b, b.verify()
}

// ReadFile reads one of the bundle's files. The result must not be written to.
func (b *Bundle) ReadFile(name string) ([]byte, error) { return models.ReadFile(b.files, name) }

// RequireHeads fails unless the model has all of some heads.
func (b *Bundle) RequireHeads(names ...string) error {
	for _, name := range names {
		if b.Classes(name) == nil {
			return fmt.Errorf("%s has no head named %s, so it is another kind of model", ManifestFile, name)
		}
	}
	return nil
}

func (b *Bundle) verify() error {
	names := []string{b.Graphs.CPU, b.Graphs.CUDA, b.Words.File, b.Ranker.File}
	if b.Inputs.Vectors == "" {
		names = append(names, TokenizerFile)
	}
	for _, name := range names {
		if name == "" {
			continue
		}
		sum, err := b.hash(name)
		if err != nil {
			return err
		}
		if hex.EncodeToString(sum[:]) != b.SHA256[name] {
			return fmt.Errorf("%s does not have the checksum that %s gives: it is damaged, or from another bundle",
				name, ManifestFile)
		}
	}
	return nil
}

func (b *Bundle) hash(names ...string) (Digest, error) {
	hash := sha256.New()
	for _, name := range names {
		file, err := b.files.Open(name)
		if err != nil {
			return Digest{}, err
		}
		_, err = io.Copy(hash, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return Digest{}, fmt.Errorf("%s: %w", name, err)
		}
	}
	return Digest(hash.Sum(nil)), nil
}
