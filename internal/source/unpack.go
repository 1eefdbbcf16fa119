package source

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"regstream/config"
	"regstream/internal/source/limit"
)

// Gzip is opened before a file's format is told, since a PDF inside it may show through.
const gzipMagic = "\x1f\x8b"

// unpacked gives what a gzipped file holds, and any other file as it is.
func (f File) unpacked(maxBytes config.Bytes) (File, error) {
	if !bytes.HasPrefix(f.Data, []byte(gzipMagic)) {
		return f, nil
	}
	content, name, err := unzipped(bytes.NewReader(f.Data), f.Name)
	if err != nil {
		return File{}, err
	}
	f.Name = name
	f.Data, err = readAll(content, int64(len(f.Data)), maxBytes)
	return f, err
}

// unzipped opens gzip if that is what raw holds, and then takes ".gz" off the name.
func unzipped(raw io.Reader, name string) (*bufio.Reader, string, error) {
	in := bufio.NewReader(raw)
	if !bytes.HasPrefix(peek(in), []byte(gzipMagic)) {
		return in, name, nil
	}
	unpacked, err := gzip.NewReader(in)
	if err != nil {
		return nil, name, fmt.Errorf("damaged gzip: %w", err)
	}
	return bufio.NewReader(unpacked), strings.TrimSuffix(name, ".gz"), nil
}

// peek returns the start of the input, without waiting for more than a few bytes of a pipe.
func peek(in *bufio.Reader) []byte {
	start, err := in.Peek(3)
	if err == nil {
		start, _ = in.Peek(in.Buffered())
	}
	return start
}

// readAll reads a document of about size bytes.
func readAll(in io.Reader, size int64, maxBytes config.Bytes) ([]byte, error) {
	most := int64(maxBytes)
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	n, err := data.ReadFrom(io.LimitReader(in, most+1))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrChecksum):
		return nil, fmt.Errorf("truncated or damaged gzip: %w", err)
	case err != nil:
		return nil, err
	case n > most && size > 0:
		return nil, tooLarge("unpacks to", maxBytes)
	case n > most:
		return nil, tooLarge("is", maxBytes)
	}
	return data.Bytes(), nil
}

func tooLarge(verb string, maxBytes config.Bytes) error {
	return limit.Errorf("%s more than the limit of %s (files.max_bytes)", verb, maxBytes)
}
