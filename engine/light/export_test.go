package light

import "github.com/brume-engine/brume/engine"

// SetMaxBatchRayCount lowers the ray limit of a batch, so that a small scene needs several batches.
func SetMaxBatchRayCount(e *engine.Engine, count int) { e.System(newSystem).maxBatchRayCount = count }

// GetRayCount returns the number of rays in the last batch.
func GetRayCount(e *engine.Engine) int { return e.System(newSystem).batch.rayCount }
