//go:build cgo && linux

package examples_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/brume-engine/brume/internal/enginetest"
)

var (
	codePattern          = regexp.MustCompile("(?ms)^```.*?^```$|`[^`\n]*`")
	linkPattern          = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingPattern       = regexp.MustCompile(`(?m)^#+ (.*)$`)
	nonAnchorRunePattern = regexp.MustCompile(`[^\pL\pN _-]`)
)

// readManual returns the text of README.md and of each page in docs, below root, keyed by path.
func readManual(t *testing.T, root string) map[string]string {
	t.Helper()
	paths := Must(filepath.Glob(filepath.Join(root, "docs/*.md")))(t)
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(root, "README.md")) {
		pages[path] = readText(t, path)
	}
	return pages
}

// hasAnchor reports whether GitHub generates anchor for one of the headings of page.
func hasAnchor(page, anchor string) bool {
	for _, match := range headingPattern.FindAllStringSubmatch(page, -1) {
		heading := nonAnchorRunePattern.ReplaceAllString(strings.ToLower(match[1]), "")
		if strings.ReplaceAll(heading, " ", "-") == anchor {
			return true
		}
	}
	return false
}

// localLink is a link from one page to a file of the repository.
type localLink struct{ pagePath, targetPath, anchor string }

func findLocalLinks(pages map[string]string) (links []localLink) {
	for pagePath, text := range pages {
		prose := codePattern.ReplaceAllString(text, "")
		for _, match := range linkPattern.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			relativePath, anchor, _ := strings.Cut(match[1], "#")
			targetPath := pagePath
			if relativePath != "" {
				targetPath = filepath.Join(filepath.Dir(pagePath), relativePath)
			}
			links = append(links, localLink{pagePath, targetPath, anchor})
		}
	}
	return links
}

func TestManualLinksResolve(t *testing.T) {
	pages := readManual(t, "..")
	for _, link := range findLocalLinks(pages) {
		if _, err := os.Stat(link.targetPath); err != nil {
			t.Errorf("%s: broken link: %v", link.pagePath, err)
		} else if link.anchor != "" && !hasAnchor(pages[link.targetPath], link.anchor) {
			t.Errorf("%s: broken link: %s has no heading for #%s", link.pagePath, link.targetPath, link.anchor)
		}
	}
}

func TestManualImagesAreUsedAndSmall(t *testing.T) {
	const maxTotalBytes = 5_000_000
	isLinked := map[string]bool{}
	for _, link := range findLocalLinks(readManual(t, "..")) {
		isLinked[link.targetPath] = true
	}
	var totalBytes int64
	for _, path := range Must(filepath.Glob("../docs/pictures/*"))(t) {
		totalBytes += Must(os.Stat(path))(t).Size()
		if !isLinked[path] {
			t.Errorf("no page links to %s", path)
		}
	}
	if totalBytes > maxTotalBytes {
		t.Errorf("got %d bytes of images, expected at most %d", totalBytes, maxTotalBytes)
	}
}
