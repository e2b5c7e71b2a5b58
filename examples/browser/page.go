// Package browser is a page in which a person plays against the mesh. turnmesh challenge serves it.
package browser

import "embed"

// Page holds its files.
//
//go:embed index.html style.css play.js draw.js
var Page embed.FS
