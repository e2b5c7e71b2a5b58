// Command image packs the turnmesh binary into a container image, with no base and no Docker engine.
package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"flag"
	"io"
	"log"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

func main() {
	binary := flag.String("binary", "", "a static Linux build of turnmesh")
	arch := flag.String("arch", "amd64", "the binary's architecture")
	tag := flag.String("tag", "turnmesh:latest", "the image's name")
	out := flag.String("out", "image.tar", "the archive to write")
	flag.Parse()
	if err := write(*binary, *arch, *tag, *out); err != nil {
		log.Fatal(err)
	}
}

func write(binary, arch, tag, out string) error {
	reference, err := name.NewTag(tag)
	if err != nil {
		return err
	}
	layer, err := layerOf(binary)
	if err != nil {
		return err
	}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{"/turnmesh"}, Cmd: []string{"serve"}, User: "65532:65532"},
	})
	if err != nil {
		return err
	}
	if image, err = mutate.AppendLayers(image, layer); err != nil {
		return err
	}
	return tarball.WriteToFile(out, reference, image)
}

func layerOf(binary string) (v1.Layer, error) {
	program, err := os.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	files := tar.NewWriter(&archive)
	headerErr := files.WriteHeader(&tar.Header{Name: "turnmesh", Mode: 0o555, Size: int64(len(program))})
	_, writeErr := files.Write(program)
	if err := errors.Join(headerErr, writeErr, files.Close()); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithCompressedCaching, tarball.WithCompressionLevel(6))
}
