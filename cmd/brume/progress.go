package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressBar shows progress on stderr. It appears only if the work takes longer than one update interval.
type progressBar struct {
	context        *commandContext
	title          string
	stepCount      int
	completedCount int
	startTime      time.Time
	updateInterval time.Duration
	bar            *progressbar.ProgressBar // nil until it appears
}

func (c *commandContext) newProgressBar(title string, stepCount int) *progressBar {
	interval := 3 * time.Second // A log file keeps every update.
	if file, ok := c.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		interval = time.Second / 5
	}
	return &progressBar{context: c, title: title, stepCount: stepCount, startTime: time.Now(), updateInterval: interval}
}

// advance counts one completed step. It returns errInterrupted if the work should stop.
func (p *progressBar) advance() error {
	p.completedCount++
	if p.bar == nil && time.Since(p.startTime) > p.updateInterval {
		p.bar = progressbar.NewOptions(p.stepCount,
			progressbar.OptionSetWriter(p.context.stderr),
			progressbar.OptionSetDescription(p.title),
			progressbar.OptionShowCount(),
			progressbar.OptionThrottle(p.updateInterval),
			progressbar.OptionClearOnFinish())
	}
	if p.bar != nil {
		_ = p.bar.Set(p.completedCount) // A failure to show progress must not fail the command.
	}
	return p.context.checkInterrupted()
}

func (p *progressBar) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
