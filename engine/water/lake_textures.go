package water

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
)

// generateCaustics returns a tileable cellular (Worley) noise that is bright along the edges of its Voronoi cells.
func generateCaustics() image.Image {
	const size, cellsPerSide = 256, 6
	random := rand.New(rand.NewPCG(1, 1))
	var featurePoints [cellsPerSide][cellsPerSide][2]float64 // each relative to its grid cell
	for row := range cellsPerSide {
		for column := range cellsPerSide {
			featurePoints[row][column] = [2]float64{0.1 + 0.8*random.Float64(), 0.1 + 0.8*random.Float64()}
		}
	}
	texture := image.NewGray(image.Rect(0, 0, size, size))
	for i := range texture.Pix {
		x, y := float64(i%size)/size*cellsPerSide, float64(i/size)/size*cellsPerSide
		// Weights of distance⁻¹² make a smooth minimum, which rounds the corners of the cells.
		var weightSum, maxWeight float64
		for neighbor := range 9 {
			column, row := int(x)+neighbor%3-1, int(y)+neighbor/3-1
			point := featurePoints[(row+cellsPerSide)%cellsPerSide][(column+cellsPerSide)%cellsPerSide]
			dx, dy := float64(column)+point[0]-x, float64(row)+point[1]-y
			inverseSquare := 1 / (dx*dx + dy*dy + 1e-3)
			inverseSixth := inverseSquare * (inverseSquare * inverseSquare)
			weight := inverseSixth * inverseSixth
			weightSum += weight
			maxWeight = max(maxWeight, weight)
		}
		texture.Pix[i] = uint8(255 * min(1.55*(1-maxWeight/weightSum), 1))
	}
	return texture
}

// generateRipples returns a tileable displacement map. Its red and blue channels are each a sum of sine waves with
// integer frequencies.
func generateRipples() image.Image {
	const size, wavesPerChannel = 128, 10
	random := rand.New(rand.NewPCG(1, 2))
	var sine [size]float64
	for i := range sine {
		sine[i] = math.Sin(2 * math.Pi * float64(i) / size)
	}
	var channels [2][size * size]float64
	for wave := range 2 * wavesPerChannel {
		frequencyX := 1 + random.IntN(5)
		frequencyY := size - 5 + random.IntN(11) // from −5 to 5, modulo size
		phase := random.IntN(size)
		channel := &channels[wave%2]
		for i := range channel {
			channel[i] += sine[(i%size*frequencyX+i/size*frequencyY+phase)%size]
		}
	}
	quantize := func(sum float64) uint8 { return uint8(min(max(128+19*sum, 0), 255)) }
	texture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		texture.SetNRGBA(i%size, i/size, color.NRGBA{quantize(channels[0][i]), 128, quantize(channels[1][i]), 255})
	}
	return texture
}
