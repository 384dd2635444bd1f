package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"mime"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/app/shelf"
)

// uriOf returns the address of a skill's file. The name kit:review is written kit/review, as a colon starts a port.
func uriOf(name, file string) string {
	host, rest, isQualified := strings.Cut(name, ":")
	if isQualified {
		file = rest + "/" + file
	}
	return "skill://" + url.PathEscape(host) + (&url.URL{Path: "/" + file}).EscapedPath()
}

// isURI is false for a name that a URI's host cannot hold, on which the SDK would panic.
func isURI(uri string) bool {
	_, err := url.Parse(uri)
	return err == nil
}

// splitURI undoes uriOf.
func splitURI(library *shelf.Library, uri string) (name, file string) {
	name, file, _ = strings.Cut(strings.TrimPrefix(uri, "skill://"), "/")
	name, _ = url.PathUnescape(name) // A bad escape names nothing.
	file, _ = url.PathUnescape(file)
	if own, rest, _ := strings.Cut(file, "/"); library.For(shelf.Anyone).Entry(name+":"+own) != nil {
		return name + ":" + own, rest
	}
	return name, file
}

func (s *Server) readResource(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	library := s.library.Load()
	name, file := splitURI(library, r.Params.URI)
	data, err := library.File(shelf.Anyone, name, file)
	if err != nil {
		return nil, mcp.ResourceNotFoundError(r.Params.URI)
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contentsOf(r.Params.URI, data)}}, nil
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// contentsOf gives a file byte for byte: as text if it is text, and otherwise as a blob.
func contentsOf(uri string, data []byte) *mcp.ResourceContents {
	contents := &mcp.ResourceContents{URI: uri, MIMEType: mime.TypeByExtension(path.Ext(uri))}
	if strings.EqualFold(path.Ext(uri), ".md") {
		contents.MIMEType = "text/markdown"
	}
	if isText(data) && len(data) > 0 { // The SDK would drop an empty text.
		contents.Text = string(data)
		return contents
	}
	contents.Blob = append([]byte{}, data...)
	contents.MIMEType = cmp.Or(contents.MIMEType, "application/octet-stream")
	return contents
}
