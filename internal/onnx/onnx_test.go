package onnx

import (
	"bytes"
	"io/fs"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/models"
)

func TestTheScriptFetchesTheRuntimeThatWeLookFor(t *testing.T) {
	script := fixture.Read(t, fixture.Path("scripts", "onnxruntime.sh"))
	if !bytes.Contains(script, []byte("version="+RuntimeVersion+" ")) {
		t.Errorf("scripts/onnxruntime.sh does not fetch %s", RuntimeVersion)
	}
}

func TestTheEmbeddedBundlesHaveTheirChecksums(t *testing.T) {
	for _, files := range []fs.FS{models.Regions(), models.Spans(), models.Headings(), models.Risks()} {
		bundle, err := OpenBundle("", files, NoExport)
		fixture.Must(t, err)
		fixture.Must(t, bundle.verify())
	}
}
