package engine

import "math"

// magnitude is the bit pattern of the absolute value of a float32. It has the order of that value, with NaN above
// infinity. Go's min and max need fewer instructions for integers than for floats.
type magnitude uint32

func toMagnitude(value float32) magnitude { return magnitude(math.Float32bits(value) &^ (1 << 31)) }

func (m magnitude) toFloat() float32 { return math.Float32frombits(uint32(m)) }

// instanceSummary holds the ranges of the values of one or more instances. Validation, culling and the choice of mip
// levels read it instead of the instances.
type instanceSummary struct {
	positions Bounds
	// The scales are those of both axes. minScale ignores zeros, unless there is no other value.
	minScale, maxScale magnitude
	maxRegionIndex     uint32
	// isStretched is set if the scales of an instance's axes differ in magnitude.
	isStretched bool
	// hasInvalidValue is set if an instance fails [SpriteInstance.isValid]. The other fields are then undefined.
	hasInvalidValue bool
}

// summarizeInstances is the only work for each instance, apart from copies. instances must not be empty.
// It has two loops, to keep the accumulators of each in registers.
func summarizeInstances(instances []SpriteInstance) instanceSummary {
	var minX, minY, maxX, maxY, maxAngle uint32 = math.MaxUint32, math.MaxUint32, 0, 0, 0
	for i := range instances {
		instance := &instances[i]
		x, y := toOrderedBits(instance.Position[0]), toOrderedBits(instance.Position[1])
		minX, maxX = min(minX, x), max(maxX, x)
		minY, maxY = min(minY, y), max(maxY, y)
		maxAngle = max(maxAngle, uint32(toMagnitude(instance.Angle)))
	}

	var belowMinScale, maxScale, differingBits magnitude = math.MaxUint32, 0, 0
	var maxRegionIndex uint32
	for i := range instances {
		instance := &instances[i]
		x, y := toMagnitude(instance.Scale[0]), toMagnitude(instance.Scale[1])
		belowMinScale = min(belowMinScale, x-1, y-1) // zero wraps around
		maxScale = max(maxScale, x, y)
		differingBits |= x ^ y
		maxRegionIndex = max(maxRegionIndex, instance.RegionIndex)
	}

	minPosition := V(fromOrderedBits(minX), fromOrderedBits(minY))
	maxPosition := V(fromOrderedBits(maxX), fromOrderedBits(maxY))
	lowest := SpriteInstance{Position: minPosition, Angle: magnitude(maxAngle).toFloat()}
	highest := SpriteInstance{Position: maxPosition, Scale: V(maxScale.toFloat(), 0)}
	return instanceSummary{
		positions:       Bounds{minPosition, maxPosition},
		minScale:        belowMinScale + 1,
		maxScale:        maxScale,
		maxRegionIndex:  maxRegionIndex,
		isStretched:     differingBits != 0,
		hasInvalidValue: !lowest.isValid() || !highest.isValid(),
	}
}

// summarizePages sets the elements of summaries for the pages of instances, which starts at a page boundary.
func summarizePages(summaries []instanceSummary, instances []SpriteInstance) {
	for page := range countPages(len(instances)) {
		summaries[page] = summarizeInstances(instances[page*pageLength : min((page+1)*pageLength, len(instances))])
	}
}

// mergeSummaries returns the summary of all instances of summaries. It omits positions, which only culling reads.
func mergeSummaries(summaries []instanceSummary) instanceSummary {
	var merged instanceSummary
	for i := range summaries {
		next := &summaries[i]
		merged.minScale = min(merged.minScale-1, next.minScale-1) + 1 // zero wraps around
		merged.maxScale = max(merged.maxScale, next.maxScale)
		merged.maxRegionIndex = max(merged.maxRegionIndex, next.maxRegionIndex)
		merged.isStretched = merged.isStretched || next.isStretched
		merged.hasInvalidValue = merged.hasInvalidValue || next.hasInvalidValue
	}
	return merged
}
