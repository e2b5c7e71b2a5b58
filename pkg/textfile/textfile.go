// Package textfile reads text as people save it: UTF-8 or, given a byte-order mark, UTF-16.
package textfile

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize bounds a text file, in bytes.
const MaxSize = 64 << 20

// Read gives a file's text, with no byte-order mark and with "\n" ending each line.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := Decode(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode is Read for a stream.
func Decode(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(NewReader(r), MaxSize+1))
	if len(data) > MaxSize {
		return "", fmt.Errorf("the text is over the limit of %d MiB", MaxSize>>20)
	}
	return lineEnds.Replace(string(data)), err
}

// DecodeZipped is Decode for a stream that may be gzipped.
func DecodeZipped(r io.Reader) (string, error) {
	buffered := bufio.NewReader(r)
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return Decode(buffered)
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return "", err
	}
	return Decode(unzipped)
}

// NewReader gives a stream as UTF-8 with no byte-order mark, for protocols that go line by line.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
