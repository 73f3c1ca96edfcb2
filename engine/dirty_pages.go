package engine

import "slices"

const (
	// pageLength is the number of consecutive elements of an array that are uploaded together.
	pageLength = 256
	// maxPageGap is the largest distance between two pages that one command covers, together with those in between.
	maxPageGap = 4
)

func countPages(elementCount int) int { return (elementCount + pageLength - 1) / pageLength }

// visitPageRuns calls visit with the range of elements of each run of nearby pages. pages is in ascending order, and
// the array has elementCount elements.
func visitPageRuns(pages []int, elementCount int, visit func(start, end int)) {
	for len(pages) > 0 {
		runLength := 1
		for runLength < len(pages) && pages[runLength]-pages[runLength-1] <= maxPageGap {
			runLength++
		}
		visit(pages[0]*pageLength, min((pages[runLength-1]+1)*pageLength, elementCount))
		pages = pages[runLength:]
	}
}

// dirtyPages tracks the pages of an array that have changed since their upload.
type dirtyPages struct {
	pages   []int
	isDirty []bool // by page
}

// markRange marks the pages of the elements from start up to end.
func (d *dirtyPages) markRange(start, end int) {
	if start == end {
		return
	}
	pageCount := countPages(end)
	for len(d.isDirty) < pageCount {
		d.isDirty = append(d.isDirty, false)
	}
	for page := start / pageLength; page < pageCount; page++ {
		if !d.isDirty[page] {
			d.isDirty[page] = true
			d.pages = append(d.pages, page)
		}
	}
}

// flush calls [visitPageRuns] for the dirty pages within elementCount elements, and marks every page as clean.
func (d *dirtyPages) flush(elementCount int, upload func(start, end int)) {
	slices.Sort(d.pages)
	existingCount, _ := slices.BinarySearch(d.pages, countPages(elementCount))
	visitPageRuns(d.pages[:existingCount], elementCount, upload)
	for _, page := range d.pages {
		d.isDirty[page] = false
	}
	d.pages = d.pages[:0]
}
