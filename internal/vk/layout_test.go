package vk

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// Each Go size, offset and constant becomes a check in a C program that includes vulkan_core.h.
func TestLayoutMatchesCHeader(t *testing.T) {
	var source strings.Builder
	source.WriteString("#include <stddef.h>\n#include <stdio.h>\n#include <vulkan/vulkan_core.h>\n")
	source.WriteString("int main(void) {\n")
	addCheck := func(format string, args ...any) {
		fmt.Fprintf(&source, "if (!(%[1]s)) puts(%[1]q);\n", fmt.Sprintf(format, args...))
	}
	for _, s := range allStructs {
		goType := reflect.TypeOf(s)
		cType := "Vk" + goType.Name()
		addCheck("sizeof(%s) == %d", cType, goType.Size())
		addCheck("_Alignof(%s) == %d", cType, goType.Align())
		for field := range goType.Fields() {
			if field.IsExported() {
				member := strings.ToLower(field.Name[:1]) + field.Name[1:]
				addCheck("offsetof(%s, %s) == %d", cType, member, field.Offset)
				addCheck("sizeof(((%s*)0)->%s) == %d", cType, member, field.Type.Size())
			}
		}
	}
	for name, value := range allConstants {
		addCheck("VK_%s == %dULL", name, value)
	}

	program := filepath.Join(t.TempDir(), "layout")
	cc := exec.CommandContext(t.Context(), "cc", "-o", program, "-x", "c", "-")
	cc.Stdin = strings.NewReader(source.String() + "}\n")
	if output, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if output, err := exec.CommandContext(t.Context(), program).Output(); err != nil || len(output) > 0 {
		t.Fatalf("these checks failed against vulkan_core.h (error: %v):\n%s", err, output)
	}
}
