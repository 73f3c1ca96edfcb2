package compositor

import (
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Dither is added by the shaders that apply lighting, not by the output pass. So the output pass costs no more, and
// unlit pixels reach the target byte for byte.
//
// A color grade would amplify that noise, so it defers dithering: the draws before it do not dither, and it dithers the
// lit pixels itself. To find those, the compositor records the draws while dithering is deferred, and replays them into
// an image of the unlit pixels.

// ShouldDither reports whether a shader that applies lighting must add dither: the target has 8 bits per channel, and
// no later pass will dither.
func (c *Compositor) ShouldDither() bool {
	return c.encoding != shader.EncodeLinear && c.ditherDeferralCount <= 0
}

// ResumeDither ends one of the deferrals that View.DitherDeferralCount counts.
func (c *Compositor) ResumeDither() {
	if c.state == stateHalfResDraws {
		c.flushDraws() // records their upsampling pass, which must precede the end of recording
	}
	c.ditherDeferralCount--
}

// MarkOpaque declares that the latest input covered every pixel opaquely. If it was lit, the replay starts after it.
func (c *Compositor) MarkOpaque() {
	if !c.isLayerUnlit {
		c.unlit = unlitRecorder{draws: c.unlit.draws[:0], isBackgroundOccluded: true}
	}
}

// RenderUnlitScene replays the recorded draws. It returns the visible unlit color, with its coverage in alpha, or the
// zero Image if there is none. matchesScene is false if a [Filter] pass, which the replay omits, changed the scene.
func (c *Compositor) RenderUnlitScene() (unlitScene graph.Image, matchesScene bool) {
	r := &c.unlit
	if r.isEmpty() {
		return graph.Image{}, true
	}
	target := graph.Target{Image: c.createColorImage("unlit scene", c.view.SceneSize), Load: gpu.Clear}
	if !r.isBackgroundOccluded {
		target.ClearColor = c.view.Background
		target.ClearColor[3] = 1
	}
	c.view.Graph.Render("scene.unlit", target, r.draws...)
	return target.Image.WithSampler(gpu.Sampler{Nearest: true}), !r.isSceneFiltered
}

func (c *Compositor) isRecordingUnlit() bool { return c.ditherDeferralCount > 0 && c.hasLight }

// recordQuads records d for the replay, split into runs of quads that are all lit or all unlit.
func (c *Compositor) recordQuads(d *graph.Draw, isEmissive func(quadIndex int) bool) {
	if !c.isRecordingUnlit() {
		return
	}
	if c.isLayerUnlit || isEmissive == nil {
		c.unlit.record(d, c.isLayerUnlit)
		return
	}
	run := *d
	for start := 0; start < d.Quads; start += run.Quads {
		isUnlit := isEmissive(start)
		run.Instance = d.Instance + start
		run.Quads = 1
		for start+run.Quads < d.Quads && isEmissive(start+run.Quads) == isUnlit {
			run.Quads++
		}
		c.unlit.record(&run, isUnlit)
	}
}

// unlitRecorder holds the draws of the replay.
type unlitRecorder struct {
	draws []graph.Draw
	// isBackgroundOccluded is set if an opaque lit draw, which precedes draws, covered every pixel.
	isBackgroundOccluded bool
	isSceneFiltered      bool
}

// isEmpty reports whether no unlit pixel is visible.
func (r *unlitRecorder) isEmpty() bool { return r.isBackgroundOccluded && len(r.draws) == 0 }

// record appends d. A lit draw only occludes, so it is replayed with [gpu.Erase]. A draw with [gpu.Multiply] keeps its
// blend mode, because it darkens unlit pixels too.
func (r *unlitRecorder) record(d *graph.Draw, isUnlit bool) {
	addsCoverage := isUnlit && d.Blend != gpu.Multiply
	if r.isEmpty() && !addsCoverage {
		return
	}
	r.draws = append(r.draws, *d)
	if !isUnlit && d.Blend != gpu.Multiply {
		r.draws[len(r.draws)-1].Blend = gpu.Erase
	}
}
