package driver

import (
	"strings"

	"github.com/brume-engine/brume/internal/vk"
)

// Access is a bit mask of resource accesses. Each bit is a pipeline stage with a type of memory access.
type Access uint16

// The accesses.
const (
	ComputeRead Access = 1 << iota
	ComputeWrite
	VertexRead
	FragmentRead
	IndexRead
	ColorAttachmentWrite // includes the reads of blending
	TransferRead
	TransferWrite
	HostRead
	External // any access by the host application or the window system

	// AnyWrite is the mask of the accesses that modify a resource.
	AnyWrite = ComputeWrite | ColorAttachmentWrite | TransferWrite | External
)

const (
	shaderReadMask      = vk.ACCESS_2_SHADER_READ_BIT | vk.ACCESS_2_UNIFORM_READ_BIT
	colorAttachmentMask = vk.ACCESS_2_COLOR_ATTACHMENT_READ_BIT | vk.ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT
	anyMemoryMask       = vk.ACCESS_2_MEMORY_READ_BIT | vk.ACCESS_2_MEMORY_WRITE_BIT
)

// accessInfos is indexed by the position of an [Access] bit.
var accessInfos = [...]struct {
	name       string
	stageMask  vk.PipelineStageFlags2
	accessMask vk.AccessFlags2
}{
	{"compute-read", vk.PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, shaderReadMask},
	{"compute-write", vk.PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, vk.ACCESS_2_SHADER_WRITE_BIT},
	{"vertex-read", vk.PIPELINE_STAGE_2_VERTEX_SHADER_BIT, shaderReadMask},
	{"fragment-read", vk.PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, shaderReadMask},
	{"index-read", vk.PIPELINE_STAGE_2_INDEX_INPUT_BIT, vk.ACCESS_2_INDEX_READ_BIT},
	{"attachment-write", vk.PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT, colorAttachmentMask},
	{"transfer-read", vk.PIPELINE_STAGE_2_ALL_TRANSFER_BIT, vk.ACCESS_2_TRANSFER_READ_BIT},
	{"transfer-write", vk.PIPELINE_STAGE_2_ALL_TRANSFER_BIT, vk.ACCESS_2_TRANSFER_WRITE_BIT},
	{"host-read", vk.PIPELINE_STAGE_2_HOST_BIT, vk.ACCESS_2_HOST_READ_BIT},
	{"external", vk.PIPELINE_STAGE_2_ALL_COMMANDS_BIT, anyMemoryMask},
}

func (a Access) String() string {
	if a == 0 {
		return "none"
	}
	var names []string
	for bit, info := range accessInfos {
		if a>>bit&1 != 0 {
			names = append(names, info.name)
		}
	}
	return strings.Join(names, "+")
}

func (a Access) toVulkanMasks() (stageMask vk.PipelineStageFlags2, accessMask vk.AccessFlags2) {
	for bit := range accessInfos {
		if a>>bit&1 != 0 {
			stageMask |= accessInfos[bit].stageMask
			accessMask |= accessInfos[bit].accessMask
		}
	}
	return stageMask, accessMask
}

// LayoutName returns the name of an image layout, or "" if the driver does not support the layout.
func LayoutName(layout vk.ImageLayout) string { return layoutNames[layout] }

var layoutNames = map[vk.ImageLayout]string{
	vk.IMAGE_LAYOUT_UNDEFINED:                "undefined",
	vk.IMAGE_LAYOUT_GENERAL:                  "general",
	vk.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL: "shader-read-only",
	vk.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL: "color-attachment",
	vk.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL:     "transfer-source",
	vk.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL:     "transfer-destination",
	vk.IMAGE_LAYOUT_PRESENT_SRC_KHR:          "present-source",
}

// SyncState is the synchronization state of a resource after the work submitted so far. It is stored in the resource,
// so that package graph can derive the barriers between submissions.
type SyncState struct {
	LastWrite Access
	Reads     Access // the reads since LastWrite, to which that write is already visible
	Layout    vk.ImageLayout
}

// Barrier makes the accesses in Destination wait for the earlier accesses in Source.
type Barrier struct {
	Source, Destination Access
	// Image, if not nil, also transitions from OldLayout to NewLayout.
	Image                *Image
	OldLayout, NewLayout vk.ImageLayout
}
