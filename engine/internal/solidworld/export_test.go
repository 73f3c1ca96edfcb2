package solidworld

// NewRebuildCounter returns a function that returns the number of items in the grids that were rebuilt since its
// previous call.
func NewRebuildCounter(w *World) func() int {
	generations := map[*spatialHash]int{}
	return func() (itemCount int) {
		w.applyEdits()
		grids := []*spatialHash{
			&w.partitions[staticPartition].grid, &w.partitions[movingPartition].grid, &w.colliders.sweptGrid,
		}
		for i := range w.bodyBounds.levels {
			grids = append(grids, &w.bodyBounds.levels[i].grid)
		}
		for _, grid := range grids {
			if generations[grid] != grid.generation {
				itemCount += len(grid.liveItems)
			}
			generations[grid] = grid.generation
		}
		return itemCount
	}
}

// GetStaticGridStats returns the cell size of the static partition's grid, and its mean entry count per bucket.
func GetStaticGridStats(w *World) (cellSize, loadFactor float64) {
	w.applyEdits()
	grid := &w.partitions[staticPartition].grid
	return float64(grid.cellSize), float64(grid.entryCount) / float64(len(grid.buckets))
}

// CountPendingTexels returns the number of texels that the next UploadColliders writes for the static partition.
func CountPendingTexels(w *World) (texelCount int) {
	w.applyEdits()
	b := &w.colliders.edges
	r := &b.regions[staticPartition]
	if r.needsFullUpload() {
		return b.countTexels(r)
	}
	for _, index := range r.dirtyBuckets.members {
		b.encodeBucket(r, int(index), func(int, [4]float32) { texelCount++ })
	}
	return texelCount
}
