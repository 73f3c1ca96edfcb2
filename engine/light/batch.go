package light

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/shader"
)

// minPixelRadius is the radius below which a light is culled, and the source radius up to which shadows are hard.
const minPixelRadius = 0.01

// batch holds the lights of one view that one accumulation pass sums.
type batch struct {
	solids *solid.World

	isFirst        bool // of its view
	lights         []shader.LightInstance
	shadowMaps     []shader.ShadowMap
	rayCount       int // of all shadowMaps
	hasSoftShadows bool
	hasSpotLights  bool
	tileLightMasks []uint32
}

// reset empties the batch, and keeps its memory.
func (b *batch) reset(isFirst bool) {
	*b = batch{
		solids:         b.solids,
		isFirst:        isFirst,
		lights:         b.lights[:0],
		shadowMaps:     b.shadowMaps[:0],
		tileLightMasks: b.tileLightMasks[:0],
	}
}

// addLight projects light to the view's pixels and adds it, unless it affects none of them.
func (b *batch) addLight(c *engine.Canvas, light *instance) {
	camera := c.Camera
	if light.parallax != (engine.Vec{}) {
		camera = c.LayerCamera(engine.Layer{Parallax: light.parallax})
	}
	pixelsPerUnit := camera.PixelsPerUnit()
	center := camera.ToPixels(light.position)
	radius := light.Radius * pixelsPerUnit
	viewSize := camera.Viewport.Size()
	viewBounds := engine.Bounds{Max: engine.V(float32(viewSize.X), float32(viewSize.Y))}
	isBlack := max(light.linearColor[0], light.linearColor[1], light.linearColor[2]) == 0
	if radius < minPixelRadius || isBlack || !viewBounds.Grown(radius).Overlaps(engine.BoundsOf(center)) {
		return
	}
	projected := shader.LightInstance{
		Center:        center,
		InverseRadius: 1 / radius,
		Color:         light.linearColor,
		ConeAxis:      engine.Rotate(light.cone.axis, -camera.Angle),
		ConeBias:      light.cone.bias,
		Height:        max(light.Height*pixelsPerUnit, 1e-3),
	}

	// Solids have no parallax, so shadows are cast from the world position at which the light appears.
	origin := light.position.Add(c.Camera.Center.Sub(camera.Center))
	if !light.NoShadows && b.solids.MayOverlap(engine.BoundsOf(origin).Grown(light.Radius)) {
		isVisible := b.addShadowMap(&projected, light, origin, &camera)
		if !isVisible {
			return
		}
	}
	b.hasSpotLights = b.hasSpotLights || light.isSpot()
	b.lights = append(b.lights, projected)
}

// addShadowMap adds the shadow map of the next light, and sets the shadow fields of projected. It reports false, and
// adds nothing, if the light is inside a solid or its cone misses the view.
func (b *batch) addShadowMap(
	projected *shader.LightInstance, light *instance, origin engine.Vec, camera *engine.Camera,
) bool {
	pixelsPerUnit := camera.PixelsPerUnit()
	sourceRadius := light.Softness * pixelsPerUnit
	isSoft := sourceRadius > minPixelRadius
	coneArc := fullArc
	if light.isSpot() {
		coneArc = computeConeArc(float64(light.cone.direction)-float64(camera.Angle), float64(light.cone.spread))
	}
	sector := findSector(projected.Center, light.Radius*pixelsPerUnit, coneArc, isSoft, camera.Viewport.Size())
	if sector.rayCount == 0 {
		return false
	}
	origin, isOutside := b.solids.OffsetFromSurface(origin, solid.Light)
	if !isOutside {
		return false
	}
	b.shadowMaps = append(b.shadowMaps, shader.ShadowMap{
		Origin:      origin,
		MaxDistance: sector.maxDistance / pixelsPerUnit,
		Penetration: light.Depth,
		LightIndex:  uint32(len(b.lights)),
		FirstRay:    uint32(b.rayCount),
		RayCount:    uint32(sector.rayCount),
		SectorStart: uint32(sector.firstRay),
		RaysPerTurn: uint32(sector.raysPerTurn),
	})
	sector.encode(projected, b.rayCount)
	b.rayCount += sector.rayCount
	if isSoft {
		projected.InverseSourceRadius = 1 / sourceRadius
		projected.PenumbraRayCount = float32(sector.penumbraRayCount)
		b.hasSoftShadows = true
	}
	return true
}

// declarePasses replaces the view's light buffer with the sum of it and the batch's lights.
func (b *batch) declarePasses(c *engine.Canvas, ambient [4]float32, isLast bool) {
	g := c.Graph
	viewSize := c.Camera.Viewport.Size()
	tileCounts := viewSize.Add(image.Pt(shader.LightTileSize-1, shader.LightTileSize-1)).Div(shader.LightTileSize)
	maskWordsPerTile := b.buildTileLightMasks(tileCounts)
	b.lights = append(b.lights, shader.LightInstance{}) // a binding cannot be empty

	lights := g.UploadTexels("lights", b.lights)
	accumulate := shader.LightAccumulate{
		Lights:         lights,
		TileLightMasks: g.UploadTexels("tile light masks", b.tileLightMasks),
		// Placeholders for bindings that the specialization may not read.
		Depths:                 lights,
		Silhouettes:            lights,
		PreviousLightImage:     cmp.Or(c.ViewTextures.Light, c.Texture(nil)),
		PreviousDirectionImage: cmp.Or(c.ViewTextures.LightDirection, c.Texture(nil)),

		HasShadows:      b.rayCount > 0,
		HasSoftShadows:  b.hasSoftShadows,
		HasSpotLights:   b.hasSpotLights,
		WritesDirection: c.NeedsLightDirection(),
		IsFirstBatch:    b.isFirst,
		IsLastBatch:     isLast,
		Push: shader.LightAccumulatePush{
			Ambient:          ambient,
			ViewSize:         [2]int32{int32(viewSize.X), int32(viewSize.Y)},
			TileColumnCount:  int32(tileCounts.X),
			MaskWordsPerTile: int32(maskWordsPerTile),
		},
	}
	if accumulate.HasShadows {
		b.declareShadowPasses(c, &accumulate)
	}

	spec := gpu.ImageSpec{Width: viewSize.X, Height: viewSize.Y, Format: gpu.RGBA16F, Storage: true}
	nearest := gpu.Sampler{Nearest: true}
	c.ViewTextures.Light = g.TempImage("light", spec).WithSampler(nearest)
	accumulate.LightImage = c.ViewTextures.Light
	accumulate.DirectionImage = c.ViewTextures.Light // a placeholder
	if accumulate.WritesDirection {
		c.ViewTextures.LightDirection = g.TempImage("light direction", spec).WithSampler(nearest)
		accumulate.DirectionImage = c.ViewTextures.LightDirection
	}
	g.Dispatch("light.accumulate", accumulate.Call(), tileCounts.X*tileCounts.Y*shader.LightTileInvocations)
}

// buildTileLightMasks sets the bit of each light in the mask of each tile that its disc overlaps.
func (b *batch) buildTileLightMasks(tileCounts image.Point) (wordsPerTile int) {
	wordsPerTile = len(b.lights)/32 + 1
	wordCount := tileCounts.X * tileCounts.Y * wordsPerTile
	b.tileLightMasks = slices.Grow(b.tileLightMasks[:0], wordCount)[:wordCount]
	clear(b.tileLightMasks)
	for i := range b.lights {
		// All lengths are in tiles.
		light := &b.lights[i]
		x := float64(light.Center[0]) / shader.LightTileSize
		y := float64(light.Center[1]) / shader.LightTileSize
		radius := 1 / float64(light.InverseRadius) / shader.LightTileSize
		firstRow, endRow := findTileRange(y-radius, y+radius, tileCounts.Y)
		for row := firstRow; row < endRow; row++ {
			rowDistance := max(float64(row)-y, y-float64(row+1), 0)
			halfChord := math.Sqrt(max(radius*radius-rowDistance*rowDistance, 0))
			firstColumn, endColumn := findTileRange(x-halfChord, x+halfChord, tileCounts.X)
			for column := firstColumn; column < endColumn; column++ {
				b.tileLightMasks[(row*tileCounts.X+column)*wordsPerTile+i/32] |= 1 << (i % 32)
			}
		}
	}
	return wordsPerTile
}

// findTileRange returns the half-open range of the tiles, out of tileCount, that overlap the interval from low to high.
func findTileRange(low, high float64, tileCount int) (first, end int) {
	return int(min(max(low, 0), float64(tileCount))), int(min(max(math.Ceil(high), 0), float64(tileCount)))
}

// declareShadowPasses declares the passes that compute the Depths and the Silhouettes of accumulate.
func (b *batch) declareShadowPasses(c *engine.Canvas, accumulate *shader.LightAccumulate) {
	const bytesPerRay = 16
	g := c.Graph
	shadowMaps := g.UploadTexels("shadow maps", b.shadowMaps)
	edges := b.solids.Edges(g, solid.Light)
	accumulate.Depths = g.TempBuffer("shadow depths", b.rayCount*bytesPerRay)
	castRays := shader.LightShadowMap{
		ShadowMaps: shadowMaps,
		Depths:     accumulate.Depths,
		Edges:      edges.Buffer,
		Push: shader.LightShadowMapPush{
			Grids:          edges.Grids,
			XAxis:          engine.UnitVector(-c.Camera.Angle),
			PixelsPerUnit:  c.Camera.PixelsPerUnit(),
			ShadowMapCount: uint32(len(b.shadowMaps)),
		},
	}
	g.Dispatch("light.shadow_map", castRays.Call(), b.rayCount)
	if !b.hasSoftShadows {
		return
	}
	accumulate.Silhouettes = g.TempBuffer("shadow silhouettes", b.rayCount*bytesPerRay)
	findSilhouettes := shader.LightPenumbra{
		ShadowMaps:  shadowMaps,
		Depths:      accumulate.Depths,
		Silhouettes: accumulate.Silhouettes,
		Lights:      accumulate.Lights,
		Push:        shader.LightPenumbraPush{ShadowMapCount: uint32(len(b.shadowMaps))},
	}
	g.Dispatch("light.penumbra", findSilhouettes.Call(), b.rayCount)
}
