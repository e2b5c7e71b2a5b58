// Package layering checks which packages may know of which.
package layering

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/fixture"
)

const module = "github.com/turnmesh/turnmesh/"

// sources parses the project's files, tests aside, by package folder.
func sources(t *testing.T) map[string][]*ast.File {
	t.Helper()
	root, packages := os.DirFS(fixture.Root(t)), map[string][]*ast.File{}
	for _, top := range []string{"cmd", "internal", "pkg", "services"} {
		err := fs.WalkDir(root, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			text, err := fs.ReadFile(root, name)
			if err != nil {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
			packages[path.Dir(name)] = append(packages[path.Dir(name)], file)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return packages
}

func under(dir, parent string) bool { return strings.HasPrefix(dir+"/", parent+"/") }

// chain gives a way by which one package imports a forbidden one, directly or not, or nil.
func chain(packages map[string][]*ast.File, from string, forbidden func(string) bool, seen map[string]bool) []string {
	if forbidden(from) {
		return []string{from}
	}
	for _, file := range packages[from] {
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if to, ours := strings.CutPrefix(imported, module); ours && !seen[to] {
				seen[to] = true
				if rest := chain(packages, to, forbidden, seen); rest != nil {
					return append([]string{from}, rest...)
				}
			}
		}
	}
	return nil
}

func TestImports(t *testing.T) {
	packages := sources(t)
	for _, rule := range []struct {
		why         string
		from, never []string
	}{
		{"no engine knows a game", []string{"services", "pkg/rules", "pkg/local"}, []string{"pkg/games", "pkg/arena"}},
		{"the client stays light", []string{"pkg/client", "pkg/mesh"}, []string{"services", "pkg/games"}},
		{"games play through the public API", []string{"pkg/games", "pkg/arena"}, []string{"services"}},
		{"no service imports another", []string{"services/gateway"}, []string{"services/pathing", "services/battle", "services/planner"}},
		{"no service imports another", []string{"services/pathing"}, []string{"services/gateway", "services/battle", "services/planner"}},
		{"no service imports another", []string{"services/battle"}, []string{"services/gateway", "services/pathing", "services/planner"}},
		{"no service imports another", []string{"services/planner"}, []string{"services/gateway", "services/pathing", "services/battle"}},
	} {
		among := func(parents []string) func(string) bool {
			return func(dir string) bool {
				return slices.ContainsFunc(parents, func(parent string) bool { return under(dir, parent) })
			}
		}
		checked := 0
		for dir := range packages {
			if among(rule.from)(dir) {
				checked++
				if found := chain(packages, dir, among(rule.never), map[string]bool{}); found != nil {
					t.Errorf("%s, but %s", rule.why, strings.Join(found, " imports "))
				}
			}
		}
		if checked == 0 {
			t.Errorf("there is no package in %v", rule.from)
		}
	}
}

func TestNoEngineNamesAGame(t *testing.T) {
	packages := sources(t)
	for dir, files := range packages {
		if !under(dir, "services") && !under(dir, "pkg/rules") {
			continue
		}
		for _, file := range files {
			ast.Inspect(file, func(node ast.Node) bool {
				if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
					if text, _ := strconv.Unquote(literal.Value); packages["pkg/games/"+text] != nil && text != "builtin" {
						t.Errorf("%s names the game %q", dir, text)
					}
				}
				return true
			})
		}
	}
}
