package encoder

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"regstream/internal/onnx"
)

const (
	worthKeeping = 300 // fewer texts are embedded in a moment
	keptFor      = 30 * 24 * time.Hour
)

// cached gives what compute would for some texts, from the user's cache if it can. The cache may be missing, read-only
// or damaged.
func cached(bundle *onnx.Bundle, texts []string, compute func() ([][]float32, error)) ([][]float32, error) {
	home, err := os.UserCacheDir()
	if err != nil || len(texts) < worthKeeping {
		return compute()
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%x %s %q", bundle.Digest, onnx.RuntimeVersion, texts))
	path := filepath.Join(home, "regstream", "embeddings", fmt.Sprintf("%x", key[:16]))
	if values, ok := load(path, len(texts)*bundle.Dimensions); ok {
		return slices.Collect(slices.Chunk(values, bundle.Dimensions)), nil
	}
	embeddings, err := compute()
	if err != nil {
		return nil, err
	}
	forgetOld(filepath.Dir(path))
	_ = save(path, slices.Concat(embeddings...)) // without it, the next start is only slower
	return embeddings, nil
}

// save writes a checksum, and then the values.
func save(path string, values []float32) error {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	sum := sha256.Sum256(data)
	return os.WriteFile(path, slices.Concat(sum[:], data), 0o600)
}

func load(path string, count int) (values []float32, ok bool) {
	values = make([]float32, count)
	file, err := os.ReadFile(path)
	if err != nil || len(file) != sha256.Size+binary.Size(values) {
		return nil, false
	}
	sum, data := [sha256.Size]byte(file), file[sha256.Size:]
	_, err = binary.Decode(data, binary.LittleEndian, values)
	return values, err == nil && sha256.Sum256(data) == sum
}

// forgetOld keeps the cache from growing with each edit of a register.
func forgetOld(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
