package demo

import (
	"context"

	"regstream/internal/app/publish"
	samples "regstream/internal/demo"
	"regstream/internal/kafka/events"
	"regstream/internal/source"
	"regstream/producer"
)

// badPage becomes a dead letter, since pages count from 1.
const badPage = `{"document_id": "ostrenia/circular-7", "page_number": 0, "text": "FICTIONAL SAMPLE."}`

// publishLibrary publishes the fictional documents that the console shows.
func publishLibrary(ctx context.Context, client *events.Client, publisher *publish.Publisher) error {
	for _, version := range samples.Library() {
		document, err := source.Parse(ctx, source.File{Name: version.File, Data: version.Text}, client.Config)
		if err != nil {
			return err
		}
		pages, err := document.Pages(version.ID, version.Metadata)
		if err != nil {
			return err
		}
		publish.NewStamp().Apply(pages...)
		if err := publisher.Pages(ctx, pages); err != nil {
			return err
		}
	}
	writer, err := client.Producer()
	if err != nil {
		return err
	}
	return writer.Write(ctx, []producer.Message{{Topic: client.Config.Topics.Pages, Value: []byte(badPage)}})
}
