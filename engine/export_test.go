package engine

// InstanceWork counts the sprites that the open frame has processed on the CPU so far, by path.
type InstanceWork struct{ Separate, Copied, Uploaded int }

func (e *Engine) CountInstanceWork() InstanceWork {
	d := e.getInstanceDrawer()
	return InstanceWork{Separate: len(e.batcher.quads), Copied: len(d.instances), Uploaded: len(d.batchUploads)}
}

// CountVisiblePages returns the number of pages that the last instanced draw did not cull.
func (e *Engine) CountVisiblePages() int { return len(e.getInstanceDrawer().visiblePages) }
