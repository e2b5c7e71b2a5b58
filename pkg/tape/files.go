package tape

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
)

// Extension ends the names of replay files.
const Extension = ".replay"

// timeStamp begins the name of a file that the user did not name.
const timeStamp = "20060102-150405-"

// IsTimedName reports whether a file's name is one that Files would choose in a folder.
func IsTimedName(name string) bool {
	_, err := time.Parse(timeStamp, name[:min(len(name), len(timeStamp))])
	return err == nil && strings.HasSuffix(name, Extension)
}

// Files names and creates replay files. It is safe for many goroutines. A nil Files records nothing.
type Files struct {
	mu     sync.Mutex
	named  string // the file that the user named, until it has been used
	folder string
	open   []*Writer
	stem   string // of the named file; empty to name files by game and time
}

// InFolder puts each replay in a new file of a folder, which it makes if need be.
func InFolder(folder string) (*Files, error) {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return nil, err
	}
	trial, err := os.CreateTemp(folder, ".trial") // a folder that cannot be written is found out before any play
	if err != nil {
		return nil, err
	}
	return &Files{folder: folder}, errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// At puts the first replay at a path, replacing any file there, and later ones in new files beside it.
// A path that is a folder, or ends in a separator, is taken as for InFolder.
func At(path string) (*Files, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1]) {
		return InFolder(path)
	}
	folder, name := filepath.Split(path)
	_, err := os.Stat(filepath.Dir(path))
	return &Files{named: path, folder: folder, stem: strings.TrimSuffix(name, Extension)}, err
}

// Create starts the replay of a match. The label, such as the game's name, goes into a new file's name.
func (f *Files) Create(label string) (w *Writer, path string, err error) {
	if f == nil {
		return nil, "", nil
	}
	file, err := f.create(label)
	if err != nil {
		return nil, "", fmt.Errorf("cannot record the match: %w", err)
	}
	w = NewWriter(file)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.open = append(slices.DeleteFunc(f.open, (*Writer).isClosed), w)
	return w, file.Name(), nil
}

// Close finishes the replays of matches that are still going on.
func (f *Files) Close() (err error) {
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, w := range f.open {
		err = cmp.Or(err, w.Close())
	}
	return err
}

func (f *Files) create(label string) (*os.File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if path := f.named; path != "" {
		f.named = ""
		return os.Create(path)
	}
	stem := f.stem
	if stem == "" {
		stem = time.Now().Format(timeStamp) + plain(label)
	}
	for n, name := 2, stem; ; n++ {
		file, err := os.OpenFile(filepath.Join(f.folder, name+Extension), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("%s-%d", stem, n)
	}
}

// plain makes a caller's text safe in a file's name.
func plain(label string) string {
	return fmt.Sprintf("%.60s", strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '-'
	}, label))
}
