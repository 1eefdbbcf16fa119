package annotate

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"unicode/utf8"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/onnx"
	"regstream/internal/text/tagging"
	"regstream/models"
)

// rowsScheme names how a page becomes rows: package heading makes their texts and cues, and this file their tokens.
// training/regstream_training/taggers/pieces.py does the same.
const rowsScheme = "pieces-cues/1"

// A row is read as its first and last tokens, and as many cues.
const (
	rowFirst = 9
	rowLast  = 3
	rowSlots = rowFirst + rowLast
)

// RowTagger is the model that finds headings. It is safe for concurrent use.
type RowTagger interface {
	Digest() onnx.Digest
	// Batches reports whether it gains from many calls at once.
	Batches() bool
	// TagRows gives each head's probabilities for some short texts, which have no line break. Each has 12 cues.
	TagRows(ctx context.Context, texts []string, cues []int64) (map[string]tagging.Head, error)
	Close() error
}

type rowTagger struct{ *inference.Tagger }

func openRowTagger(ctx context.Context, cfg config.Config, log *slog.Logger) (RowTagger, error) {
	bundle, err := onnx.OpenBundle(cfg.Taggers.Headings, models.Headings(), onnx.TokenClassification)
	if err != nil {
		return nil, err
	}
	if err := bundle.RequireHeads("part", "depth", "joins"); err != nil {
		return nil, err
	}
	if rows := bundle.Rows; rows.Scheme != rowsScheme || rows.Slots != rowSlots {
		return nil, fmt.Errorf("%s: rows is %q in %d slots, and this release computes %q",
			onnx.ManifestFile, rows.Scheme, rows.Slots, rowsScheme)
	}
	tagger, err := inference.OpenTagger(ctx, bundle, cfg, log)
	if err != nil {
		return nil, err
	}
	rows := rowTagger{tagger}
	if _, _, err := rows.slots([]string{"a"}); err != nil {
		return nil, errors.Join(err, tagger.Close())
	}
	return rows, nil
}

func (t rowTagger) TagRows(ctx context.Context, texts []string, cues []int64) (map[string]tagging.Head, error) {
	if len(cues) != rowSlots*len(texts) {
		return nil, fmt.Errorf("%d cues for %d rows", len(cues), len(texts))
	}
	ids, layout, err := t.slots(texts)
	if err != nil {
		return nil, err
	}
	return t.Tagger.TagRows(ctx, ids, layout, cues)
}

// slots gives each text's token ids and layout ids, in a row of slots.
func (t rowTagger) slots(texts []string) (ids, layout []int64, err error) {
	encoding, err := t.Tokenizer().Encode(strings.Join(texts, "\n"))
	if err != nil {
		return nil, nil, err
	}
	if len(encoding.IDs) != len(encoding.Tokens.ID) {
		return nil, nil, fmt.Errorf("%s makes tokens of white space, which rows cannot have", onnx.TokenizerFile)
	}
	ids = make([]int64, rowSlots*len(texts))
	layout = make([]int64, rowSlots*len(texts))
	first, offset := 0, 0
	for row, text := range texts {
		offset += utf8.RuneCountInString(text) + 1
		end, _ := slices.BinarySearch(encoding.Tokens.Start, offset)
		fillRow(ids[row*rowSlots:][:rowSlots], encoding.IDs[first:end])
		fillRow(layout[row*rowSlots:][:rowSlots], encoding.Layout[first:end])
		first = end
	}
	return ids, layout, nil
}

// fillRow puts the first values at a row's start and the last ones at its end, and leaves 0 between.
func fillRow(row, values []int64) {
	copy(row[:rowFirst], values)
	last := values[max(0, len(values)-rowLast):]
	copy(row[rowSlots-len(last):], last)
}
