package inference

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"
)

// exportWindow is what a Hugging Face encoder reads of a text, as ours does.
const exportWindow = 128

// encoder gives the mean of a text's hidden states.
type encoder struct {
	model  *Model
	bundle *bundle
}

func openEncoder(b *bundle) (encoder, error) {
	if b.Dimensions == 0 {
		return encoder{}, fmt.Errorf("%s has no dimensions, so it is another kind of model", manifestFile)
	}
	b.Heads = []headSpec{{"states", make([]string, b.Dimensions)}}
	e := encoder{new(Model), b}
	err := e.model.prepare(b, 0, 0)
	if err == nil {
		err = e.model.start(b, b.Graphs.CPU, onCPU)
	}
	if err != nil {
		return encoder{}, errors.Join(err, e.model.Close())
	}
	return e, nil
}

// encode makes one window of as much of a text as it holds. Running that fills in the embedding.
func (e encoder) encode(text string) (*Window, []float32, error) {
	m := e.model
	page, err := m.encode(strings.ToValidUTF8(text[:min(len(text), 16*utf8.UTFMax*m.window)], ""))
	if err != nil {
		return nil, nil, err
	}
	n := min(len(page.ids), m.window)
	page.edges, page.sum, page.Tokens = grouping{}.edges(page.ids[:n], page.layout[:n]), make([]float32, m.session.width), Tokens{}
	return &Window{page: page, end: n}, page.sum, nil
}

// Embed gives the sum of a text's hidden states.
func (e encoder) Embed(ctx context.Context, text string) ([]float32, error) {
	window, embedding, err := e.encode(text)
	if err != nil {
		return nil, err
	}
	return embedding, e.model.Run(ctx, []*Window{window})
}

// EmbedAll uses every core.
func (e encoder) EmbedAll(ctx context.Context, texts []string) ([][]float32, error) {
	return keptEmbeddings(e.bundle, texts, func() ([][]float32, error) {
		embeddings := make([][]float32, len(texts))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, text := range texts {
			group.Go(func() (err error) {
				embeddings[i], err = e.Embed(ctx, text)
				return err
			})
		}
		return embeddings, group.Wait()
	})
}

// readEncoderExport makes a manifest for a plain feature-extraction export.
func (b *bundle) readEncoderExport() error {
	var hf struct {
		Size int `json:"hidden_size"`
	}
	if err := b.readConfig(&hf); err != nil {
		return err
	} else if hf.Size < 1 {
		return errors.New("config.json has no hidden_size")
	}
	b.manifest = manifest{Name: "huggingface", Output: "last_hidden_state", Window: exportWindow, Dimensions: hf.Size}
	return b.findGraph("feature-extraction")
}
