package tiled_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/tiled"
)

func Example() {
	fsys := fstest.MapFS{"cave.tmx": {Data: []byte(`
		<map orientation="orthogonal" width="20" height="10" tilewidth="16" tileheight="16">
		 <objectgroup name="Objects">
		  <object name="start" x="40" y="80"><point/></object>
		  <object name="boulder" class="solid" x="100" y="60" width="40" height="40"><ellipse/></object>
		 </objectgroup>
		</map>`)}}
	m, err := tiled.Load(fsys, "cave.tmx")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m)

	// In a game, tiled.New adds the solids to the engine's world, and returns a Level that draws the map.
	var world solid.World
	for _, s := range m.Solids {
		world.Add(s.Shape).Tag = s.Tag
	}
	if hit, isBlocked := world.Cast(m.Object("start").Position, engine.V(320, 80), solid.Light); isBlocked {
		fmt.Printf("the %s is %.0f away\n", hit.Solid.Tag.(*tiled.Object).Name, hit.Distance)
	}
	// Output:
	// Tiled map, 20×10 cells of 16×16, 1 layer, 0 tilesets, 0 tiles, 2 objects, 1 solid
	// the boulder is 60 away
}
