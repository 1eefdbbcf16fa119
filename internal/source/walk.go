package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// path reads one argument.
func (w walk) path(path string) {
	if path == "-" {
		w.report("stdin", w.stream("stdin", w.StdinName, w.Stdin))
		return
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		w.report(path, w.file(path, relative(path)))
		return
	}
	files := 0
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(path, name)
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil || hidden || entry.IsDir():
		case isSpecial(full):
			w.warn(full, "skipped: it is a linked folder, a pipe or a device")
		default:
			files, err = files+1, w.file(full, name)
		}
		w.report(full, err)
		return w.ctx.Err()
	})
	if err == nil && files == 0 {
		w.report(path, errors.New("the folder has no files"))
	}
}

func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// relative gives a file's path from the working directory, or its name alone if it lies outside that.
func relative(path string) string {
	here, _ := os.Getwd()
	whole, _ := filepath.Abs(path)
	if name, err := filepath.Rel(here, whole); err == nil && filepath.IsLocal(name) {
		return name
	}
	return filepath.Base(path)
}

func (w walk) file(path, name string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(w.stream(path, name, file), file.Close())
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return a == b || (errA == nil && errB == nil && os.SameFile(first, second))
}
