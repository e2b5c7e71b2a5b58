package e2e

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/fixture"
)

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	var (
		root        = os.DirFS(fixture.Root(t))
		localLink   = regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`)
		heading     = regexp.MustCompile(`(?m)^#+ .*`)
		punctuation = regexp.MustCompile(`^#+ |[^\w -]`)
	)
	anchorOf := func(heading string) string {
		return strings.ToLower(strings.ReplaceAll(punctuation.ReplaceAllString(heading, ""), " ", "-"))
	}
	pages, _ := fs.Glob(root, "docs/*.md")
	if len(pages) == 0 {
		t.Fatal("there are no pages")
	}
	for _, page := range append(pages, "README.md", "CHANGELOG.md") {
		text, err := fs.ReadFile(root, page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range localLink.FindAllStringSubmatch(string(text), -1) {
			target, anchor := path.Join(path.Dir(page), cmp.Or(link[1], path.Base(page))), link[2]
			if _, err := fs.Stat(root, target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" {
				text, _ := fs.ReadFile(root, target)
				if !slices.ContainsFunc(heading.FindAllString(string(text), -1), func(h string) bool { return anchorOf(h) == anchor }) {
					t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
				}
			}
		}
	}
}
