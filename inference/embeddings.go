package inference

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Fewer texts than this are embedded in a moment, and not kept.
const worthKeeping = 300

// keptEmbeddings gives what compute would for some texts, from the user's cache if it can. The cache may be missing,
// read-only or damaged.
func keptEmbeddings(b *bundle, texts []string, compute func() ([][]float32, error)) ([][]float32, error) {
	home, err := os.UserCacheDir()
	if err != nil || len(texts) < worthKeeping {
		return compute()
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%x %s %q", b.digest, libraryVersion, texts))
	path := filepath.Join(home, "regstream", "embeddings", fmt.Sprintf("%x", key[:16]))
	values := make([]float32, len(texts)*b.Dimensions)
	if data, _ := os.ReadFile(path); len(data) == sha256.Size+4*len(values) && sha256.Sum256(data[sha256.Size:]) == [sha256.Size]byte(data) {
		_, err := binary.Decode(data[sha256.Size:], binary.LittleEndian, values)
		return slices.Collect(slices.Chunk(values, b.Dimensions)), err
	}
	embeddings, err := compute()
	if err == nil {
		forgetOld(filepath.Dir(path))
		data, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(embeddings...)) // floats have a fixed size
		sum := sha256.Sum256(data)
		_ = errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, slices.Concat(sum[:], data), 0o600))
	}
	return embeddings, err
}

// forgetOld keeps the cache from growing with each edit of a register.
func forgetOld(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 30*24*time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
