package check

import (
	"bytes"
	"context"

	"regstream/config"
	"regstream/internal/source/ocr"
	"regstream/internal/telemetry"
)

func (j Job) checkCollector(ctx context.Context, collector area) {
	ctx, cancel := context.WithTimeout(ctx, j.Config.ConnectTimeout)
	defer cancel()
	switch wanted, err := telemetry.TryExport(ctx, j.Version); {
	case err != nil:
		collector.fail(err.Error(), "check OTEL_EXPORTER_OTLP_ENDPOINT and OTEL_EXPORTER_OTLP_HEADERS, and that "+
			"OTEL_EXPORTER_OTLP_PROTOCOL suits the port: usually grpc on 4317, and http/protobuf on 4318")
	case wanted:
		collector.ok("the collector took a span named check")
	default:
		collector.skip("no spans are exported")
	}
}

// checkTesseract only warns where the command reads no files, or Tesseract was never asked for.
func (j Job) checkTesseract(ctx context.Context, tesseract area) {
	program := j.Config.Files.Tesseract
	if program == "off" {
		tesseract.skip("files.tesseract is off")
		return
	}
	const remedy = "install Tesseract with its English data (on Debian, `apt install tesseract-ocr`), " +
		"or set files.tesseract to its path, or to off"
	report := tesseract.fail
	isDefault := program == config.Default().Files.Tesseract
	engine := ocr.Find(program)
	if j.For != "publish" || (isDefault && engine.Missing != nil) {
		report = tesseract.warn
	}
	if engine.Missing != nil {
		report(program+" was not found, so publish, feed and ingest can't read scanned pages here", remedy)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, j.Config.Files.PageTimeout)
	defer cancel()
	const side = 100
	blank := ocr.Picture{Width: side, Height: side, DPI: 300, Grey: bytes.Repeat([]byte{0xff}, side*side)}
	if _, err := engine.Read(ctx, blank); err != nil {
		report(program+" failed on a blank page: "+err.Error(), remedy)
		return
	}
	tesseract.ok(program + " runs, and has its English data")
}
