package particles

import (
	"image"
	"reflect"

	"github.com/brume-engine/brume/internal/validate"
)

func (e *Emitter) checkSizeAndRotation() error {
	// With an end size, a size may cross zero during the lifetime.
	var minSize float32
	if e.EndSize != nil {
		minSize = -maxSize
	}
	isAligned := e.Align != AlignNone
	err := check(
		checkRange("Size", &e.Size, minSize, maxSize),
		checkRange("EndSize", e.EndSize, minSize, maxSize),
		validate.NoError("SizeCurve", validate.CheckCurve(e.SizeCurve)),
		checkRange("Angle", &e.Angle, -maxAngle, maxAngle),
		checkRange("EndAngle", e.EndAngle, -maxAngle, maxAngle),
		checkRange("Spin", &e.Spin, -maxSpin, maxSpin),
		validate.InRange("Stretch", e.Stretch, 0, 10),
		checkEnum("Align", e.Align, AlignVelocity),
		validate.Require("Align", !isAligned || e.Stretch == 0,
			"has no effect with a stretch, which sets the rotation"),
		validate.Require("Align", !isAligned || e.Parent == "", "is not available for an emitter with a parent"),
	)
	for i := 0; i < len(e.SizeCurve) && err == nil; i++ {
		err = check(validate.InRange("SizeCurve", e.SizeCurve[i].Value, 0, 1e6))
	}
	return err
}

func (e *Emitter) checkColor() error {
	const maxFadeFraction = 100
	return check(
		validate.NoError("Color", validate.CheckGradient(e.Color)),
		checkJitter("ColorJitter", e.ColorJitter),
		checkJitter("EndColorJitter", e.EndColorJitter),
		checkRange("Intensity", &e.Intensity, 0, maxIntensity),
		validate.InRange("FadeIn", e.FadeIn, 0, maxFadeFraction),
		validate.InRange("FadeOut", e.FadeOut, 0, maxFadeFraction),
		checkEnum("Blend", e.Blend, Alpha),
		checkEnum("BlendSpace", e.BlendSpace, SRGB),
	)
}

func checkJitter(field string, jitter Jitter) validate.Rule {
	const maxJitter = 100
	for _, channel := range jitter {
		if rule := validate.InRange(field, channel, 0, maxJitter); rule != (validate.Rule{}) {
			return rule
		}
	}
	return validate.Rule{}
}

func (e *Emitter) checkTexture() error {
	hasTexture := e.Texture != nil
	textureSize := getTextureSize(e.Texture)
	frameCount := max(e.Columns, 1) * max(e.Rows, 1)
	return check(
		checkEnum("Form", e.Form, Glow),
		validate.Require("Form", e.Form == Square || !hasTexture, "is for particles with no texture"),
		validate.Require("Columns", e.Columns == 0 || hasTexture, "needs a texture"),
		validate.Require("Rows", e.Rows == 0 || hasTexture, "needs a texture"),
		validate.IntInRange("Columns", e.Columns, 0, textureSize.X),
		validate.IntInRange("Rows", e.Rows, 0, textureSize.Y),
		validate.IntInRange("Frames", e.Frames, 0, frameCount),
		validate.InRange("FrameRate", e.FrameRate, 0, 1000),
		validate.Require("FrameRate", e.FrameRate == 0 || frameCount > 1, "needs a texture of several columns or rows"),
	)
}

// getTextureSize returns zero for a nil texture, and for a nil pointer in the interface, whose Bounds might panic.
func getTextureSize(texture Texture) image.Point {
	value := reflect.ValueOf(texture)
	if texture == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return image.Point{}
	}
	return texture.Bounds().Size()
}

func (e *Emitter) checkTrail() error {
	if e.Trail == 0 {
		return nil
	}
	var capacity validate.Rule
	if e.Pool > maxTrails {
		capacity = validate.Violation("Pool", "is %d, expected at most %d with a trail", e.Pool, maxTrails)
	}
	return check(
		validate.InRange("Trail", e.Trail, 0, 60),
		capacity,
		// Only the quad shaders implement these options.
		validate.Require("Trail", e.EndSize == nil, "cannot be combined with an end size"),
		validate.Require("Trail", !e.hasColorJitter(), "cannot be combined with a color jitter"),
		validate.Require("Trail", !e.hasOrbit(), "cannot be combined with an orbit"),
		validate.Require("Trail", !e.hasFade(), "cannot be combined with a fade; use the alpha of a color gradient"),
		validate.Require("Trail", !e.InverseAlpha, "cannot be drawn with inverse alpha"),
	)
}

func (e *Emitter) checkLight() error {
	var radius validate.Rule
	if e.Light > 0 {
		radius = validate.InRange("LightRadius", e.LightRadius, 1, 1e6)
	}
	return check(
		validate.InRange("Light", e.Light, 0, maxIntensity),
		validate.InRange("Burn", e.Burn, 0, 1e4),
		radius,
	)
}
