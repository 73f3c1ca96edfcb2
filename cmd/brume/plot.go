package main

import (
	"cmp"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// minPlottedMS keeps frame times positive, as a logarithmic axis requires.
const minPlottedMS = 0.001

// writePlot plots frame time against count on logarithmic axes, with one curve per scene. extension, such as ".svg",
// selects the format.
func writePlot(w io.Writer, extension string, curves [][]benchResult) error {
	p := plot.New()
	p.Title.Text = curves[0][0].Device
	p.X.Label.Text = "count"
	p.Y.Label.Text = "frame time, ms"
	p.Legend.Top, p.Legend.Left = true, true
	p.Add(plotter.NewGrid())

	for i, curve := range curves {
		lineColor := plotutil.DarkColors[i%len(plotutil.DarkColors)]
		if curve[0].Count == 0 { // The scene does not scale.
			addHorizontalLine(p, curve[0].Workload, max(curve[0].FrameMS, minPlottedMS), lineColor)
		} else if err := addCurve(p, curve, lineColor); err != nil {
			return err
		}
	}
	addHorizontalLine(p, "60 FPS", frameBudgetMS, color.Black)
	setLogScale(&p.X, func(count float64) string { return siCount(count).String() })
	setLogScale(&p.Y, nil)

	writer, err := p.WriterTo(20*vg.Centimeter, 12*vg.Centimeter, strings.ToLower(extension[1:]))
	if err != nil {
		return err
	}
	_, err = writer.WriteTo(w)
	return err
}

func addCurve(p *plot.Plot, curve []benchResult, lineColor color.Color) error {
	var points plotter.XYs
	for _, result := range curve {
		points = append(points, plotter.XY{X: float64(result.Count), Y: max(result.FrameMS, minPlottedMS)})
	}
	slices.SortFunc(points, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
	line, markers, err := plotter.NewLinePoints(points)
	if err != nil {
		return err
	}
	line.Color = lineColor
	line.Width = vg.Points(1.5)
	markers.Color = lineColor
	markers.Shape = draw.CircleGlyph{}
	p.Add(line, markers)
	p.Legend.Add(curve[0].Workload, line, markers)
	return nil
}

// addHorizontalLine adds a dashed line at y, and extends the axis to include it.
func addHorizontalLine(p *plot.Plot, name string, y float64, lineColor color.Color) {
	line := plotter.NewFunction(func(float64) float64 { return y })
	line.Color = lineColor
	line.Dashes = plotutil.Dashes(2)
	p.Add(line)
	p.Legend.Add(name, line)
	p.Y.Min = min(p.Y.Min, y)
	p.Y.Max = max(p.Y.Max, y)
}

// setLogScale makes axis logarithmic, and extends its range to powers of ten. formatLabel may be nil.
func setLogScale(axis *plot.Axis, formatLabel func(float64) string) {
	if axis.Min > axis.Max { // The axis has no data.
		axis.Min, axis.Max = 1, 1
	}
	axis.Min = math.Pow(10, math.Floor(math.Log10(axis.Min)))
	axis.Max = max(math.Pow(10, math.Ceil(math.Log10(axis.Max))), 10*axis.Min)
	axis.Scale = plot.LogScale{}
	axis.Tick.Marker = plot.TickerFunc(func(minValue, maxValue float64) []plot.Tick {
		ticks := plot.LogTicks{Prec: -1}.Ticks(minValue, maxValue)
		for i := range ticks {
			if formatLabel != nil && ticks[i].Label != "" {
				ticks[i].Label = formatLabel(ticks[i].Value)
			}
		}
		return ticks
	})
}
