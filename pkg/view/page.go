package view

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
)

//go:embed page/*.js page/page.css page/page.html
var assets embed.FS

// part is a piece of the page's data, gzipped and in base64, under the path at which a server offers it.
type part struct {
	Path string
	Data template.HTML
}

// shell is the page without a replay.
type shell struct {
	template  *template.Template
	Style     template.CSS
	ImportMap template.HTML
	Policy    string
}

// The modules go into the page as data: URLs of an import map, so that it is one file with no bundler.
var pageShell = sync.OnceValue(func() *shell {
	read := func(name string) []byte {
		data, _ := assets.ReadFile(name) // embedded above
		return data
	}
	imports := map[string]string{}
	names, _ := fs.Glob(assets, "page/*.js")
	for _, name := range names {
		imports["#"+strings.TrimSuffix(path.Base(name), ".js")] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(read(name))
	}
	importMap, _ := json.Marshal(map[string]any{"imports": imports})
	hash := func(script string) string {
		sum := sha256.Sum256([]byte(script))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	const start = `import "#main";`
	return &shell{
		template: template.Must(template.ParseFS(assets, "page/page.html")),
		Style:    template.CSS(read("page/page.css")), //nolint:gosec // our own file
		ImportMap: template.HTML(`<script type="importmap">` + string(importMap) + `</script>` + //nolint:gosec // our own files, in base64
			`<script type="module">` + start + `</script>`),
		// Trusted types make the browser refuse to read any string as markup.
		Policy: "default-src 'none'; script-src data: " + hash(string(importMap)) + " " + hash(start) +
			"; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; require-trusted-types-for 'script'",
	}
})

// writePage writes the page. With no parts, it asks its server for them.
func writePage(out io.Writer, game string, parts []part) error {
	s := pageShell()
	return s.template.Execute(out, struct {
		*shell
		Game  string
		Parts []part
	}{s, game, parts})
}
