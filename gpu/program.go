package gpu

import "github.com/brume-engine/brume/internal/vk"

// Program is a compute shader, or a vertex and a fragment shader. The generator in spirv/gen writes one for each
// program in a directory of GLSL. A Program must not change after its first use, and devices may share it.
//
// A device reflects the type and the access of each binding from the SPIR-V. It rejects a Program whose Bindings or
// PushBytes do not match that code, or that binds more storage resources than the device supports.
type Program struct {
	Name                      string
	Compute, Vertex, Fragment string // SPIR-V
	// Bindings holds the names of the bindings of descriptor set 0, in ascending order of binding number.
	// There may be at most 16.
	Bindings []string
	// Constants holds the names of the 32-bit specialization constants, indexed by constant_id, which is at most 11.
	Constants []string
	// PushBytes is the size of the push constant block, at most 128.
	PushBytes int
}

// Blend is the blend mode of a draw. Colors have premultiplied alpha.
type Blend uint8

const (
	// Over is source + destination × (1 − source alpha). With a source alpha of 0, that is additive blending.
	Over Blend = iota
	// Replace disables blending.
	Replace
	// Multiply is source × destination + destination × (1 − source alpha), which preserves the destination's alpha.
	Multiply
	// Erase is destination × (1 − source alpha).
	Erase
)

// LoadOp sets the contents of a render target at the start of a render pass. Its value is the VkAttachmentLoadOp.
type LoadOp uint8

const (
	// Load preserves the contents. It is the zero value.
	Load = LoadOp(vk.ATTACHMENT_LOAD_OP_LOAD)
	// Clear fills the render area with one color.
	Clear = LoadOp(vk.ATTACHMENT_LOAD_OP_CLEAR)
	// DontCare leaves the contents undefined, for a pass that overwrites every pixel.
	DontCare = LoadOp(vk.ATTACHMENT_LOAD_OP_DONT_CARE)
)
