package designer_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/brume-engine/brume/engine/designer"
)

var assets = fstest.MapFS{"spark.pex": {Data: []byte(`<particleEmitterConfig>
	<maxParticles value="100"/> <particleLifeSpan value="2"/> <particleLifespanVariance value="0.5"/>
	<speed value="80"/> <angle value="270"/> <angleVariance value="10"/>
	<startParticleSize value="16"/> <finishParticleSize value="2"/>
	<startColor red="1" green="0.6" blue="0" alpha="1"/> <finishColor red="1" green="0" blue="0" alpha="0"/>
	<blendFuncSource value="770"/> <blendFuncDestination value="1"/>
</particleEmitterConfig>`)}}

func ExampleLoad() {
	effect, err := designer.Load(assets, "spark.pex") // particles.New starts it
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(effect.Emitters[0].Rate, "particles per second, with a lifetime of", effect.Emitters[0].Life)
	// Output: 50 particles per second, with a lifetime of [1.5 2.5]
}

func ExampleConvert() {
	converted, err := designer.Convert(assets, "spark.pex", "spark.png")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(converted.Text))
	// Output:
	// # Converted from "spark.pex".
	//
	// [[emitter]]
	// name              = "spark"
	// pool              = 100
	// rate              = 50
	// life              = [1.5, 2.5]
	//
	// speed             = 80
	// direction         = -90
	// spread            = 20
	//
	// size              = 16
	// end_size          = 2
	// color             = ["#ff9900ff", "#ff000000"]
	// blend             = "add"
	// blend_space       = "srgb"
	// form              = "glow"
}
