package encoder

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"regstream/internal/onnx"
	"regstream/internal/testkit/fixture"
)

func TestEmbeddingsAreKeptUnlessTheirFileIsDamagedOrATextChanges(t *testing.T) {
	home := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", home)
	bundle := &onnx.Bundle{Manifest: onnx.Manifest{Dimensions: 2}}
	texts := make([]string, worthKeeping)
	want := slices.Repeat([][]float32{{1, -2.5}}, worthKeeping)
	computed := 0
	compute := func() ([][]float32, error) { //nolint:unparam // It has the type that cached takes.
		computed++
		return want, nil
	}
	check := func(times int) {
		t.Helper()
		got, err := cached(bundle, texts, compute)
		if err != nil || !reflect.DeepEqual(got, want) || computed != times {
			t.Fatalf("computed %d times, want %d: %v", computed, times, err)
		}
	}
	check(1)
	check(1)

	paths, _ := filepath.Glob(filepath.Join(home, "regstream", "embeddings", "*"))
	data := fixture.Read(t, paths[0])
	data[100]++
	fixture.Must(t, os.WriteFile(paths[0], data, 0o600))
	check(2)

	texts[7] = "new"
	check(3)
}
