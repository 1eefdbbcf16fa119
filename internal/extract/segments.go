package extract

import (
	"context"
	"encoding/binary"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"regstream/inference"
	"regstream/internal/identifier"
	"regstream/internal/source"
)

type segment struct {
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Vector []byte `json:"vector"`
}

// Segments prints what an identifier's classifier would read of each page, so that training sees just what serving does.
func (j Job) Segments(ctx context.Context, name string, model *inference.Model) error {
	segmenter, err := identifier.NewSegmenter(name, model.Info())
	if err != nil {
		return err
	}
	encoder := newEncoder(j.Out)
	return j.each(ctx, func(item source.Item) error {
		plan, finish, err := segmenter.Cut(ctx, item.Page)
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i := range plan.Windows {
			group.Go(func() error { return model.Run(ctx, plan.Windows[i:i+1]) })
		}
		if err := errors.Join(err, group.Wait()); err != nil {
			return err
		}
		segments := []segment{}
		for _, s := range finish() {
			vector, _ := binary.Append(nil, binary.LittleEndian, s.Vector) // floats have a fixed size
			segments = append(segments, segment{s.Start, s.End, vector})
		}
		return encoder.Encode(map[string]any{"document_id": item.Page.DocumentID, "page_number": item.Page.PageNumber, "segments": segments})
	})
}
