package spv

import (
	"encoding/binary"
	"os"
	"slices"
	"testing"
)

func FuzzAddStage(f *testing.F) {
	code, err := os.ReadFile("../../spirv/scan/add_block_offsets.comp.spv")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(code)
	f.Add(code[:30])
	// A push constant block whose struct type contains itself.
	recursive, _ := binary.Append(slices.Clone(code[:4*headerWordCount]), binary.LittleEndian, []uint32{
		3<<16 | opTypeStruct, 1, 1,
		4<<16 | opTypePointer, 2, storageClassPushConstant, 1,
		4<<16 | opVariable, 2, 3, storageClassPushConstant,
	})
	f.Add(recursive)
	f.Fuzz(func(t *testing.T, code []byte) {
		var p Program
		err := p.AddStage(Compute, code, GoStructs{})
		if err == nil && (len(p.Bindings) > MaxBindings || p.PushConstants.Size > MaxPushBytes) {
			t.Errorf("got no error for %+v, which exceeds the limits", p)
		}
	})
}
