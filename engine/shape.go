package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/brume-engine/brume/internal/validate"
)

// Shapes are values, which the program draws in each frame. They are antialiased at any zoom.

const (
	// maxPointCount is the maximum number of points of a Polygon or a Path.
	maxPointCount = 1 << 14
	// maxStripCount is the maximum number of quads of a Polygon or a Path.
	maxStripCount = 256
)

// Rect is a rectangle.
type Rect struct {
	Center, Size Vec
	Angle        float32
	// Rounding is the corner radius.
	Rounding float32
	// Stroke, if it is above zero, replaces the fill with an outline of that width, centered on the edge.
	Stroke float32
	Paint
}

// Circle is a disc, or a ring if Stroke is above zero.
type Circle struct {
	Center         Vec
	Radius, Stroke float32
	Paint
}

// Line is a line segment with round caps.
type Line struct {
	From, To Vec
	Width    float32
	Paint
}

// Polygon is a closed shape of 3 to 16,384 points. It may be concave or self-intersecting, and is filled by the
// even-odd rule.
type Polygon struct {
	Points []Vec
	// Stroke, if it is above zero, replaces the fill with an outline of that width, centered on the edge.
	Stroke float32
	Paint
}

// Path is a polyline of 2 to 16,384 points, with round caps and joins. Where it overlaps itself, it is blended
// only once.
type Path struct {
	Points []Vec
	Width  float32
	Paint
}

// checkLength requires a length to be from 0 to MaxCoordinate.
func checkLength(field string, length float32) validate.Rule {
	return validate.InRange(field, length, 0, MaxCoordinate)
}

func checkAngle(angle float32) validate.Rule {
	return validate.InRange("Angle", angle, -MaxCoordinate, MaxCoordinate)
}

// Draw draws the rectangle in the frame's current layer.
func (r Rect) Draw(f *Frame) {
	const call = "Rect.Draw"
	geometryErr := validate.Check(call,
		validate.Position("Center", r.Center),
		validate.VecInRange("Size", r.Size, 0, MaxCoordinate),
		checkAngle(r.Angle),
		checkLength("Rounding", r.Rounding),
		checkLength("Stroke", r.Stroke))
	r.appendQuad(f, call, geometryErr)
}

// Draw draws the circle in the frame's current layer.
func (c Circle) Draw(f *Frame) {
	const call = "Circle.Draw"
	geometryErr := validate.Check(call,
		validate.Position("Center", c.Center),
		checkLength("Radius", c.Radius),
		checkLength("Stroke", c.Stroke))
	r := Rect{Center: c.Center, Size: V(2*c.Radius, 2*c.Radius), Rounding: c.Radius, Stroke: c.Stroke, Paint: c.Paint}
	r.appendQuad(f, call, geometryErr)
}

// Draw draws the line in the frame's current layer.
func (l Line) Draw(f *Frame) {
	const call = "Line.Draw"
	geometryErr := validate.Check(call,
		validate.Position("From", l.From),
		validate.Position("To", l.To),
		checkLength("Width", l.Width))
	direction := l.To.Sub(l.From)
	r := Rect{
		Center:   l.From.Add(direction.Mul(0.5)),
		Size:     V(direction.Len()+l.Width, l.Width),
		Angle:    float32(math.Atan2(float64(direction[1]), float64(direction[0]))),
		Rounding: l.Width / 2,
		Paint:    l.Paint,
	}
	r.appendQuad(f, call, geometryErr)
}

// appendQuad adds r to f, or fails the frame if geometryErr is not nil or the paint is invalid.
func (r *Rect) appendQuad(f *Frame, call string, geometryErr error) {
	if err := cmp.Or(geometryErr, r.check(call)); err != nil {
		f.engine.Fail(err)
		return
	}
	if !f.requireQuadCapacity(call, 1) {
		return
	}
	b := &f.engine.batcher
	b.setPaint(&r.Paint)
	quad := b.appendQuad(f, &batchKey{kind: boxQuad}, &r.Center)
	halfSize := r.Size.Mul(0.5)
	quad.Corner = r.Center
	quad.XAxis = UnitVector(r.Angle)
	quad.Params = [4]float32{halfSize[0], halfSize[1], min(r.Rounding, halfSize[0], halfSize[1]), r.Stroke}
	if r.Rounding > 0 {
		b.lastBatch.flags |= batchFlagRounded
	}
}

// Draw draws the polygon in the frame's current layer. Set the camera's zoom first.
func (p Polygon) Draw(f *Frame) {
	const call = "Polygon.Draw"
	err := cmp.Or(checkPoints(call, p.Points, 3), validate.Check(call, checkLength("Stroke", p.Stroke)), p.check(call))
	if err != nil {
		f.engine.Fail(err)
	} else if f.requireQuadCapacity(call, maxStripCount) {
		appendPathQuads(f, p.Points, len(p.Points), p.Stroke, &p.Paint)
	}
}

// Draw draws the path in the frame's current layer. Set the camera's zoom first.
func (p Path) Draw(f *Frame) {
	const call = "Path.Draw"
	err := cmp.Or(checkPoints(call, p.Points, 2), validate.Check(call, checkLength("Width", p.Width)), p.check(call))
	if err != nil {
		f.engine.Fail(err)
	} else if p.Width > 0 && f.requireQuadCapacity(call, maxStripCount) {
		appendPathQuads(f, p.Points, len(p.Points)-1, p.Width, &p.Paint)
	}
}

func checkPoints(call string, points []Vec, minCount int) error {
	countRule := validate.IntInRange("len(Points)", len(points), minCount, maxPointCount)
	if err := validate.Check(call, countRule); err != nil {
		return err
	}
	for _, point := range points {
		if err := validate.Check(call, validate.Position("an element of Points", point)); err != nil {
			return err
		}
	}
	return nil
}

// appendPathQuads adds the first edgeCount edges of the closed loop through points. It splits the shape into horizontal
// strips, so that a fragment computes its distance only to the edges near its row. A stroke of 0 fills.
func appendPathQuads(f *Frame, points []Vec, edgeCount int, stroke float32, paint *Paint) {
	const minEdgesPerStrip, minStripPixels = 4, 4
	b, camera := &f.engine.batcher, f.Camera.forLayer(f.Layer)
	b.setPaint(paint)
	margin := stroke/2 + 1/camera.PixelsPerUnit() // one pixel is for antialiasing

	down := camera.downAxis()
	lowestPoint := slices.MaxFunc(points, func(p, q Vec) int { return cmp.Compare(p.Dot(down), q.Dot(down)) })
	sortPosition := lowestPoint.Add(down.Mul(margin))

	// Strips and edges are relative to the first point, for precision.
	origin := points[0]
	bounds := BoundsOf(origin, points...).Grown(margin)
	top, height := bounds.Min[1]-origin[1], bounds.Max[1]-bounds.Min[1]
	stripCount := int(min(
		float32(edgeCount+minEdgesPerStrip-1)/minEdgesPerStrip,
		max(height*camera.PixelsPerUnit()/minStripPixels, 1),
		maxStripCount))

	for strip := range stripCount {
		minY := top + height*float32(strip)/float32(stripCount)
		maxY := top + height*float32(strip+1)/float32(stripCount)
		minX, maxX := float32(math.MaxFloat32), float32(-math.MaxFloat32)
		firstEdge := len(b.pathEdges.Values())
		for edge := range edgeCount {
			from, to := points[edge].Sub(origin), points[(edge+1)%len(points)].Sub(origin)
			if max(from[1], to[1]) >= minY-margin && min(from[1], to[1]) <= maxY+margin {
				b.pathEdges.Append(f, [4]float32{from[0], from[1], to[0], to[1]})
				minX, maxX = min(minX, from[0], to[0]), max(maxX, from[0], to[0])
			}
		}
		if stripEdgeCount := len(b.pathEdges.Values()) - firstEdge; stripEdgeCount > 0 {
			quad := b.appendQuad(f, &batchKey{kind: pathQuad}, &sortPosition)
			quad.Corner = origin
			quad.XAxis, quad.YAxis = V(minX-margin, minY), V(maxX+margin, maxY)
			quad.Params = [4]float32{float32(firstEdge), float32(stripEdgeCount), 0, stroke}
		}
	}
}
