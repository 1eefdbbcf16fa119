// Package pdfium lists what a PDF's pages draw, with PDFium compiled to WebAssembly. The only file that PDFium can see
// is a copy of the document in memory. Nothing here is safe for concurrent use, and a call may never return.
package pdfium

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing/fstest"
	"time"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// PDFium's memory, in WebAssembly's pages of 64 KiB: 512 MiB.
	memoryPages = 8192
	fileName    = "document.pdf"
)

// Library is PDFium, compiled. It has one document open at a time.
type Library struct {
	pool  gopdfium.Pool
	files fstest.MapFS
}

// Start compiles PDFium, which takes seconds the first time on a machine.
func Start() (*Library, error) {
	files := fstest.MapFS{}
	runtime := wazero.NewRuntimeConfig().WithMemoryLimitPages(memoryPages).
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	settings := webassembly.Config{
		Context:  experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(mapMemory)),
		MaxIdle:  1,
		MaxTotal: 1,
		// go-pdfium mounts the host's root unless it is given a file system.
		FSConfig: wazero.NewFSConfig().WithFSMount(files, "/"),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
	}
	// The cache saves seconds at each start. It may be missing, read-only or damaged.
	if cache, err := compilationCache(); err == nil {
		settings.RuntimeConfig = runtime.WithCompilationCache(cache)
		if pool, err := webassembly.Init(settings); err == nil {
			return &Library{pool, files}, nil
		}
	}
	settings.RuntimeConfig = runtime
	pool, err := webassembly.Init(settings)
	if err != nil {
		return nil, err
	}
	return &Library{pool, files}, nil
}

func compilationCache() (wazero.CompilationCache, error) {
	home, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	return wazero.NewCompilationCacheWithDir(filepath.Join(home, "regstream", "pdfium"))
}

// mappedMemory is PDFium's memory, outside Go's heap. There it would be copied each time that it grew, and the
// collector would let as much garbage again gather beside it.
type mappedMemory []byte

func mapMemory(_, most uint64) experimental.LinearMemory {
	const flags = syscall.MAP_PRIVATE | syscall.MAP_ANON | syscall.MAP_NORESERVE
	memory, _ := syscall.Mmap(-1, 0, int(most), syscall.PROT_NONE, flags) // Reallocate fails if this did
	return mappedMemory(memory)
}

func (m mappedMemory) Reallocate(size uint64) []byte {
	if size > uint64(len(m)) || syscall.Mprotect(m[:size], syscall.PROT_READ|syscall.PROT_WRITE) != nil {
		return nil
	}
	return m[:size:size]
}

func (m mappedMemory) Free() { _ = syscall.Munmap(m) }

// Document is an open PDF.
type Document struct {
	Pages int
	Title string

	*module
	library  *Library
	instance gopdfium.Pdfium
	handle   handle
}

// Open gives an error that can follow a file's name, such as "is a damaged PDF".
func (l *Library) Open(data []byte) (*Document, error) {
	instance, err := l.pool.GetInstance(time.Minute)
	if err != nil {
		return nil, fmt.Errorf("cannot start PDFium: %w", err)
	}
	l.files[fileName] = &fstest.MapFile{Data: data}
	d := &Document{module: newModule(instance), library: l, instance: instance}
	if err := d.load(); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Document) load() error {
	const needsPassword, needsHandler = 4, 5
	d.handle = d.call("FPDF_LoadDocument", d.cString("/"+fileName), 0)
	if d.handle != 0 {
		d.Pages = d.count("FPDF_GetPageCount", d.handle)
		size := d.count("FPDF_GetMetaText", d.handle, d.cString("Title"), d.out, outBytes)
		d.Title = d.utf16(size)
	}
	switch {
	case d.err != nil:
		return fmt.Errorf("is a damaged PDF (PDFium says %w)", d.err)
	case d.handle != 0:
		return nil
	}
	switch code := d.call("FPDF_GetLastError"); code {
	case needsPassword:
		return errors.New("is an encrypted PDF that needs a password: save a copy without one")
	case needsHandler:
		return errors.New("is a PDF encrypted with a certificate or a rights manager: save a copy without that")
	default:
		return fmt.Errorf("is a damaged PDF (PDFium gives error %d)", code)
	}
}

// Close frees all the memory that the document took, since each has an instance of PDFium to itself.
func (d *Document) Close() {
	_ = d.instance.Close()
	delete(d.library.files, fileName)
}
