// Command gen writes the Vulkan binding from vk.xml.
//
// It binds only the declarations that the packages in clientDirectories refer to, and their dependencies. To use a new
// command, write the call as x.vk.Command(...) and run scripts/generate from the module's root.
package main

import (
	"flag"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
)

// clientDirectories lists the packages that use the binding.
var clientDirectories = []string{"internal/driver", "gpu", "gpu/graph"}

func main() {
	log.SetFlags(0)
	registryPath := flag.String("registry", "/usr/share/vulkan/registry/vk.xml", "the Vulkan registry")
	outputDirectory := flag.String("out", "internal/vk", "the output directory")
	flag.Parse()
	if err := generate(*registryPath, *outputDirectory); err != nil {
		log.Fatal(err)
	}
}

func generate(registryPath, outputDirectory string) error {
	r, err := readRegistry(registryPath)
	if err != nil {
		return err
	}
	b := newBinding(r)
	b.bindConstant("VK_INCOMPLETE") // for Enumerate
	for _, directory := range clientDirectories {
		if err := b.bindPackageReferences(directory); err != nil {
			return err
		}
	}
	for name, source := range map[string]string{"vk_gen.go": b.emitBinding(), "vk_gen_test.go": b.emitTestTables()} {
		formatted, err := format.Source([]byte(source))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(outputDirectory, name), formatted, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (b *binding) bindPackageReferences(directory string) error {
	paths, err := filepath.Glob(filepath.Join(directory, "*.go"))
	if err != nil {
		return err
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				b.bindReference(selector)
			}
		}
	}
	return nil
}

// bindReference binds the target of selector, if it has the form vk.Type, vk.CONSTANT or x.vk.Command.
func (b *binding) bindReference(selector *ast.SelectorExpr) {
	name := selector.Sel.Name
	switch x := selector.X.(type) {
	case *ast.Ident:
		if x.Name != "vk" {
			return
		}
		if _, ok := b.registry.types["Vk"+name]; ok {
			b.bindType("Vk" + name)
		} else if _, ok := b.registry.constants["VK_"+name]; ok {
			b.bindConstant("VK_" + name)
		}
	case *ast.SelectorExpr:
		if _, ok := b.registry.commands["vk"+name]; ok && x.Sel.Name == "vk" {
			b.bindCommand("vk" + name)
		}
	}
}
