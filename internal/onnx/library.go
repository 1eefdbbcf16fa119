package onnx

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// RuntimeVersion is the version of ONNX Runtime that scripts/onnxruntime.sh fetches.
const RuntimeVersion = "1.31.1"

const libraryFile = "libonnxruntime.so"

var libraryMutex sync.Mutex

// Load loads ONNX Runtime from path, or from the usual places if path is "". A process loads it once.
func Load(path string) error {
	libraryMutex.Lock()
	defer libraryMutex.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	// Microsoft's build reports usage unless this is set before it loads. DisableTelemetry comes too late.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	var err error
	if path == "" {
		if path, err = findLibrary(); err != nil {
			return err
		}
	}
	ort.SetSharedLibraryPath(path)
	// Its errors reach us as return values. Logged as well, they would break up JSON logs.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("load ONNX Runtime %s or later from %s (onnxruntime): %w", RuntimeVersion, path, err)
	}
	return nil
}

func findLibrary() (string, error) {
	var folders []string
	if binary, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Dir(binary), filepath.Join(filepath.Dir(binary), "..", "lib", "regstream"))
	}
	if cache, err := os.UserCacheDir(); err == nil {
		folders = append(folders, filepath.Join(cache, "regstream", "onnxruntime-"+RuntimeVersion))
	}
	for _, folder := range folders {
		path := filepath.Join(folder, libraryFile)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is in none of %s: run `make build`, or set onnxruntime to its path",
		libraryFile, strings.Join(folders, ", "))
}
