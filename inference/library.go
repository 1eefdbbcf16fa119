package inference

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

const (
	libraryFile    = "libonnxruntime.so"
	libraryVersion = "1.31.1" // scripts/onnxruntime.sh names the same version
)

var libraryMutex sync.Mutex

// loadLibrary loads ONNX Runtime from path, or from the usual places if path is "". A process loads it once.
func loadLibrary(path string) error {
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
		return fmt.Errorf("load ONNX Runtime %s or later from %s (onnxruntime): %w", libraryVersion, path, err)
	}
	return nil
}

func findLibrary() (string, error) {
	var folders []string
	if binary, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Dir(binary), filepath.Join(filepath.Dir(binary), "..", "lib", "regstream"))
	}
	if cache, err := os.UserCacheDir(); err == nil {
		folders = append(folders, filepath.Join(cache, "regstream", "onnxruntime-"+libraryVersion))
	}
	for _, folder := range folders {
		path := filepath.Join(folder, libraryFile)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", errors.New(libraryFile + " is in none of " + strings.Join(folders, ", ") + ": run `make build`, or set onnxruntime to its path")
}
