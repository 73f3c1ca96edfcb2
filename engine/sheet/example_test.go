package sheet_test

import (
	"fmt"
	"log"
	"os"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/sheet"
)

func Example() {
	drawFrame := func(e *engine.Engine) error {
		file, err := sheet.Load(os.DirFS("art"), "hero.json")
		if err != nil {
			return err
		}
		hero, err := sheet.New(e, file)
		if err != nil {
			return err
		}
		defer hero.Close()

		f := e.Begin(1.0 / 60)
		walking := hero.Play("walk", f.Time())
		walking.FlipX = true
		walking.At(engine.V(40, 0)).Draw(f)
		hero.Frame("sword.png").At(engine.V(60, 0)).Draw(f)
		return f.End()
	}
	e, err := engine.New(engine.Options{Width: 320, Height: 180})
	if err != nil {
		log.Fatal(err)
	}
	defer e.Close()
	if err := drawFrame(e); err != nil {
		log.Print(err)
	}
}

// Game logic can query a tag's timing without a device.
func ExampleFile_Tag() {
	file, err := sheet.Load(newSheetFS(`{
		"frames": [
			{"filename": "raise", "frame": {"x": 0, "y": 0, "w": 4, "h": 8}, "duration": 300},
			{"filename": "strike", "frame": {"x": 4, "y": 0, "w": 4, "h": 8}, "duration": 200}],
		"meta": {"frameTags": [{"name": "attack", "from": 0, "to": 1, "repeat": "1"}]}}`), "s.json")
	if err != nil {
		log.Fatal(err)
	}
	attack, _ := file.Tag("attack")
	fmt.Println(file)
	fmt.Println(file.Frames[attack.At(0.4)].Name, "until", attack.Animation.End())
	// Output:
	// 2 frames, 1 tag
	// strike until 0.5
}
