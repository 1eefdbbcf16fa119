package inference

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"regstream/internal/companion"
	"regstream/internal/tagging"
)

// tagger is a [companion.Tagger].
type tagger struct {
	digest companion.Digest
	model  *Model
}

func (t *tagger) Digest() companion.Digest { return t.digest }

func openTagger(dir string, embedded fs.FS, rows string, heads ...string) (*tagger, error) {
	b, err := openBundle(dir, embedded, (*bundle).readHuggingFace)
	if err != nil {
		return nil, err
	}
	for _, head := range heads {
		if b.classes(head) == nil {
			return nil, fmt.Errorf("%s has no head named %s, so it is another kind of model", manifestFile, head)
		}
	}
	if b.Rows.Scheme != rows || (rows != "" && b.Rows.Slots != rowSlots) {
		return nil, fmt.Errorf("%s: rows is %q in %d slots, and this release computes %q", manifestFile, b.Rows.Scheme, b.Rows.Slots, rows)
	}
	t := &tagger{digest: b.digest, model: new(Model)}
	if err = t.model.prepare(b, 0, -1); err == nil && rows == "" {
		err = t.model.start(b, b.Graphs.CPU, onCPU)
	} else if err == nil {
		if t.model.session, err = newSession(b, b.Graphs.CPU, onCPU); err == nil {
			_, err = t.TagRows(context.Background(), []string{"a"}, make([]int64, rowSlots))
		}
	}
	if err != nil {
		return nil, errors.Join(err, t.model.Close())
	}
	return t, nil
}

func (t *tagger) Tag(ctx context.Context, text []rune) (tagging.Text, map[string]tagging.Head, error) {
	page, err := t.model.Tokenize(string(text))
	if err == nil {
		err = t.model.Run(ctx, page.Windows)
	}
	if err != nil {
		return tagging.Text{}, nil, err
	}
	return tagging.Text{Runes: text, Start: page.Tokens.Start, End: page.Tokens.End}, headsAs[tagging.Head](page), nil
}
