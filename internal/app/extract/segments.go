package extract

import (
	"context"
	"encoding/binary"

	"regstream/internal/page/identifier"
	"regstream/internal/source"
)

type segmentedPage struct {
	DocumentID string    `json:"document_id"`
	PageNumber int       `json:"page_number"`
	Segments   []segment `json:"segments"`
}

type segment struct {
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Vector []byte `json:"vector"`
}

// Segments prints what an identifier's classifier would read of each page, so that training sees what serving does.
func (j Job) Segments(ctx context.Context, cutter *identifier.Cutter) error {
	encoder := newEncoder(j.Out)
	return j.each(ctx, func(item source.Item) error {
		segments, err := cutter.Cut(ctx, item.Page)
		if err != nil {
			return err
		}
		page := segmentedPage{item.Page.DocumentID, item.Page.PageNumber, []segment{}}
		for _, s := range segments {
			vector, _ := binary.Append(nil, binary.LittleEndian, s.Vector) // floats have a fixed size
			page.Segments = append(page.Segments, segment{s.Start, s.End, vector})
		}
		return encoder.Encode(page)
	})
}
