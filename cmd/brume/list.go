package main

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"github.com/brume-engine/brume/demo"
	"github.com/brume-engine/brume/gpu"
)

type listCommand struct{}

func (*listCommand) Run(c *commandContext) error {
	for _, name := range listSceneNames() {
		if _, err := fmt.Fprintln(c.stdout, name); err != nil {
			return err
		}
	}
	return nil
}

// listSceneNames returns the names of the gallery's scenes, in display order.
func listSceneNames() (names []string) {
	for _, s := range demo.Scenes() {
		names = append(names, s.Name)
	}
	return names
}

type infoCommand struct{}

// Run lists the devices even if none can be chosen, and then returns that error.
func (*infoCommand) Run(c *commandContext) error {
	adapters, err := gpu.ListAdapters()
	if err != nil {
		return err
	}
	chosen, chooseErr := gpu.ChooseAdapter(adapters, "")
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "index\tname\tkind\tVulkan\tdriver\tmemory\t64-bit atomics\t")
	for _, a := range adapters {
		status := ""
		if a.UnusableReason != "" {
			status = "unusable: " + a.UnusableReason
		} else if chooseErr == nil && a.Index == chosen.Index {
			status = "chosen"
		}
		fmt.Fprintf(table, "%d\t%s\t%v\t%s\t%s\t%d MiB\t%t\t%s\n",
			a.Index, a.Name, a.Kind, a.VulkanVersion, a.Driver, a.MemoryBytes>>20, a.Limits.Atomics64, status)
	}
	return cmp.Or(table.Flush(), chooseErr)
}
