package search

import (
	"context"
	"errors"
	"io"
	"os"

	"regstream/internal/index"
)

// ExportToFile is [Export] that touches the file only once it has the whole answer.
func ExportToFile(ctx context.Context, path string, x *index.Index, q index.Query, o Options) (Summary, error) {
	draft, err := os.CreateTemp("", "regstream-search-")
	if err != nil {
		return Summary{}, err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	summary, err := Export(ctx, draft, x, q, o)
	if err != nil {
		return summary, err
	}
	if _, err := draft.Seek(0, io.SeekStart); err != nil {
		return summary, err
	}
	file, err := os.Create(path)
	if err != nil {
		return summary, err
	}
	_, err = io.Copy(file, draft)
	return summary, errors.Join(err, file.Close())
}
