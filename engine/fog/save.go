package fog

import (
	"fmt"
	"image"

	"github.com/brume-engine/brume/engine/internal/sparsegrid"
	"github.com/brume-engine/brume/internal/savefile"
	"github.com/brume-engine/brume/internal/validate"
)

// docs/fog.md describes the format: a savedHeader, followed by its savedPages.
var saveFormat = savefile.Format{Name: "fog of war", Kind: "FW", Version: 1}

type savedHeader struct {
	Spacing   float32
	PageCount uint32
}

type savedPage struct {
	X, Y     int32
	Explored [sparsegrid.SamplesPerPage]uint16
}

// MarshalBinary serializes the explored region, up to the last frame that has ended. It waits for the GPU.
func (w *War) MarshalBinary() ([]byte, error) {
	if err := validate.Check("War.MarshalBinary", w.requireOpen()); err != nil {
		return nil, err
	}
	if err := w.system.engine.Wait(); err != nil {
		return nil, err
	}
	w.mask.pollReadback()
	var pages []savedPage
	for _, page := range w.mask.pages.Pages() {
		if page.State.cpuCopy == nil {
			continue
		}
		saved := savedPage{X: int32(page.Key.X), Y: int32(page.Key.Y)}
		for i, sample := range page.State.cpuCopy {
			saved.Explored[i] = uint16(sample)
		}
		if saved.Explored != [sparsegrid.SamplesPerPage]uint16{} {
			pages = append(pages, saved)
		}
	}
	file := savefile.NewWriter(saveFormat)
	file.Write(savedHeader{Spacing: w.mask.pages.Spacing(), PageCount: uint32(len(pages))})
	file.WriteSlice(pages)
	return file.Finish()
}

// UnmarshalBinary replaces the explored region and the spacing with those that [War.MarshalBinary] returned.
// An error changes nothing.
func (w *War) UnmarshalBinary(data []byte) error {
	const call = "War.UnmarshalBinary"
	if err := validate.Check(call, w.requireOpen()); err != nil {
		return err
	}
	spacing, pages, err := decodeWar(data)
	if err != nil {
		return fmt.Errorf("%s: %w", call, err)
	}
	w.mask.close()
	w.mask = newVisibilityMask(w.system.engine, spacing)
	for i := range pages {
		saved := &pages[i]
		page := w.mask.pages.GetOrCreatePage(image.Pt(int(saved.X), int(saved.Y)))
		page.State = visibilityPageState{isInitialized: true, cpuCopy: new(pageSamples)}
		for j, explored := range saved.Explored {
			page.State.cpuCopy[j] = uint32(explored)
		}
		w.mask.pendingUploads = append(w.mask.pendingUploads, page)
	}
	return nil
}

func decodeWar(data []byte) (spacing float32, pages []savedPage, err error) {
	file := savefile.NewReader(data, saveFormat)
	header := file.Read[savedHeader]("header")
	pages = file.ReadSlice[savedPage]("pages", header.PageCount, sparsegrid.MaxPages)
	if err := file.Finish(); err != nil {
		return 0, nil, err
	}
	err = validate.Check("saved fog of war", validate.InRange("spacing", header.Spacing, minSpacing, maxSpacing))
	return header.Spacing, pages, err
}
