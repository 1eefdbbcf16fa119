// Package hub downloads a model's files from the Hugging Face hub, once.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	timeout     = 10 * time.Minute
	patience    = 30 * time.Second // for an answer to start
	largestFile = 2 << 30
)

// pinned are the revisions of the models that may be named without one.
var pinned = map[string]string{"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}

var (
	name   = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*(@.*)?$`)
	commit = regexp.MustCompile(`^[0-9a-f]{40}$`)

	errMissing = errors.New("the hub has no such model, revision or file")
)

// IsName is true of OWNER/NAME and OWNER/NAME@REVISION, unless that is a path that exists.
func IsName(text string) bool {
	_, err := os.Stat(text)
	return err != nil && name.MatchString(text)
}

// Fetch gives a folder that has the first of each list of files that the model has. A commit's files never change, so
// a folder that is in the cache needs no network.
func Fetch(ctx context.Context, model string, files ...[]string) (_ string, err error) {
	model, revision, _ := strings.Cut(model, "@")
	revision = cmp.Or(revision, pinned[model])
	if !commit.MatchString(revision) {
		return "", errors.New("no such folder, and a model on the hub needs its commit, " +
			"as in OWNER/NAME@ and 40 hexadecimal digits")
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache to download to: %w", err)
	}
	dir := filepath.Join(cache, "regstream", "hub", model, revision)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(filepath.Dir(dir), "partial-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(partial)) }()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	for _, choices := range files {
		if err := downloadFirst(ctx, endpoint+"/"+model+"/resolve/"+revision, choices, partial); err != nil {
			return "", fmt.Errorf("download %s: %w; or copy the model to a folder, and name that",
				strings.Join(choices, " or "), err)
		}
	}
	// If it exists, another process was quicker.
	if err := os.Rename(partial, dir); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return dir, nil
}

// downloadFirst downloads the first of some files that is there.
func downloadFirst(ctx context.Context, base string, files []string, dir string) error {
	for _, file := range files {
		if err := download(ctx, base+"/"+file, filepath.Join(dir, file)); !errors.Is(err, errMissing) {
			return err
		}
	}
	return errMissing
}

func download(ctx context.Context, address, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	if token := os.Getenv("HF_TOKEN"); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = patience
	transport.DisableKeepAlives = true
	response, err := (&http.Client{Transport: transport}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return errMissing
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("the hub answered %s (a private model needs HF_TOKEN)", response.Status)
	case strings.HasPrefix(response.Header.Get("Content-Type"), "text/html"):
		return errors.New("the answer is a web page, perhaps a proxy's")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, http.MaxBytesReader(nil, response.Body, largestFile))
	return errors.Join(err, file.Sync(), file.Close())
}
