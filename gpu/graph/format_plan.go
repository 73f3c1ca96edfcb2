package graph

import (
	"fmt"
	"strings"

	"github.com/brume-engine/brume/internal/driver"
)

// FormatPlan describes what [Graph.Submit] would do now: each pass in execution order, with the barriers before it
// and the pool entry of each transient resource. It needs no device, and leaves the declared passes in the graph.
func (g *Graph) FormatPlan() (string, error) {
	g.compile()
	if g.err != nil {
		return "", g.err
	}
	var text strings.Builder
	isListed := map[*resource]bool{}
	for _, p := range g.plan.order {
		if !p.isLive {
			fmt.Fprintf(&text, "%s (culled)\n", p.name)
			continue
		}
		fmt.Fprintln(&text, p.name)
		for _, use := range p.uses {
			if r := use.resource; r.isTransient && !isListed[r] {
				isListed[r] = true
				fmt.Fprintf(&text, "  transient %s: pool entry %d\n", r.name, g.pool.findIndex(r.physical))
			}
		}
		formatBarriers(&text, p.barriers)
	}
	if len(g.plan.finalBarriers) > 0 {
		text.WriteString("final barriers\n")
		formatBarriers(&text, g.plan.finalBarriers)
	}
	return text.String(), nil
}

func formatBarriers(text *strings.Builder, barriers []barrier) {
	for _, b := range barriers {
		fmt.Fprintf(text, "  barrier %s: %v -> %v", b.resource.name, b.Source, b.Destination)
		if b.OldLayout != b.NewLayout {
			fmt.Fprintf(text, ", %s -> %s", driver.LayoutName(b.OldLayout), driver.LayoutName(b.NewLayout))
		}
		text.WriteString("\n")
	}
}
