package fog

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/sparsegrid"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// clearMask holds the fraction of the fog that lanterns have cleared. It is a cache of their trails: a page is updated
// only while a view shows it and its value changes. A page that comes into view replays the segments that it missed.
type clearMask struct {
	updater *maskUpdater
	pages   *sparsegrid.Grid[clearPageState]
	// viewKeys holds the page keys of each view of this frame, and previousViewKeys those of the previous frame.
	viewKeys, previousViewKeys []image.Rectangle
	maxOccluderDistance        float32 // the largest distance from a page at which a solid can affect it

	// Scratch space for planArea.
	segments           []plannedSegment
	groupSourceIndices []uint32
}

type clearPage = sparsegrid.Page[clearPageState]

type clearPageState struct {
	isInitialized bool
	isDirty       bool
	hasSegments   bool      // segmentIndices was not empty at lastUpdate
	lastUpdate    timestamp // when the samples were last known to be correct
	// steadyClock is the fade clock from which the samples depend only on the lanterns' current states.
	steadyClock int64
	// occluderBounds contains the lines of sight from the lanterns to the page's samples.
	occluderBounds engine.Bounds

	// The inputs of the next update.
	erasedLanternIDs []uint32
	segmentIndices   []int32 // into clearMask.segments
}

// plannedSegment is a trail segment that may have ended after the last update of some page.
type plannedSegment struct {
	trailSegment
	lanternID   uint32
	sourceIndex int // in the updater, or noSource
}

func newClearMask(e *engine.Engine, spacing float32) *clearMask {
	return &clearMask{updater: newMaskUpdater(e, spacing), pages: sparsegrid.New[clearPageState](spacing)}
}

func (m *clearMask) close() {
	m.updater.close()
	m.pages.Close()
}

// penetration returns the depth to which a lantern's line of sight enters a solid.
func (m *clearMask) penetration() float32 { return 3 * m.pages.Spacing() }

// beginFrame starts the frame after previous. It periodically evicts the pages that no view showed in that frame, if
// the trails can rebuild them.
func (m *clearMask) beginFrame(previous timestamp) {
	m.viewKeys, m.previousViewKeys = m.previousViewKeys[:0], m.viewKeys
	const evictionIntervalFrames = 16
	if previous.frame%evictionIntervalFrames != 0 && len(m.pages.Pages()) < sparsegrid.MaxPages/2 {
		return
	}
	m.pages.EvictPages(func(page *clearPage) bool {
		state := &page.State
		wasInView := state.lastUpdate.frame >= previous.frame
		return !wasInView && min(state.steadyClock, state.lastUpdate.fadeEnd()) <= previous.fadeClock
	})
}

// invalidateOcclusion marks the pages dirty that a change of solids in area may affect.
func (m *clearMask) invalidateOcclusion(area engine.Bounds) {
	m.pages.ForEachIn(area.Grown(m.maxOccluderDistance), func(page *clearPage) {
		if state := &page.State; state.hasSegments && state.occluderBounds.Overlaps(area) {
			state.isDirty = true
			state.steadyClock = max(state.steadyClock, state.lastUpdate.fadeEnd())
		}
	})
}

// eraseLantern erases the samples in area that store lanternID, at the next update of their pages.
func (m *clearMask) eraseLantern(lanternID uint32, area engine.Bounds) {
	m.pages.ForEachIn(area, func(page *clearPage) {
		if state := &page.State; !slices.Contains(state.erasedLanternIDs, lanternID) {
			state.isDirty = true
			state.erasedLanternIDs = append(state.erasedLanternIDs, lanternID)
		}
	})
}

// planView is planArea for the bounds of a view.
func (m *clearMask) planView(view engine.Bounds, lanterns []*Lantern, now timestamp) (nonzeroPageCount int, err error) {
	nonzeroPageCount, err = m.planArea(view, lanterns, now)
	if err == nil {
		m.viewKeys = append(m.viewKeys, m.pages.FindKeys(view))
	}
	return nonzeroPageCount, err
}

// planArea adds the jobs that bring the pages in area up to date, and counts the pages that may have nonzero samples.
func (m *clearMask) planArea(area engine.Bounds, lanterns []*Lantern, now timestamp) (nonzeroPageCount int, err error) {
	keys := m.pages.FindKeys(area)
	pageArea := m.pages.PageBounds(keys.Min).Union(m.pages.PageBounds(keys.Max.Sub(image.Pt(1, 1))))
	m.segments = m.segments[:0]
	for _, l := range lanterns {
		if l.trail.hasBounds && l.trail.bounds.Overlaps(pageArea) {
			err = cmp.Or(err, m.assignTrail(l, keys, now))
		}
	}

	m.pages.ForEachIn(area, func(page *clearPage) {
		state := &page.State
		if state.lastUpdate.frame != now.frame {
			m.planPage(page, now)
		}
		state.isDirty = err != nil // after an error, the page may lack a segment
		if state.hasSegments || state.steadyClock > now.fadeClock {
			nonzeroPageCount++
		}
	})
	if err != nil {
		err = fmt.Errorf("Lanterns: %w", err)
	}
	return nonzeroPageCount, err
}

// wasInView reports whether one view of the previous frame contained all of keys.
func (m *clearMask) wasInView(keys image.Rectangle) bool {
	return slices.ContainsFunc(m.previousViewKeys, keys.In)
}

// assignTrail calls assignSegment for the current state of l, and for the segments that a page in keys may have missed.
func (m *clearMask) assignTrail(l *Lantern, keys image.Rectangle, now timestamp) error {
	if l.trail.current.strength > 0 {
		current := trailSegment{l.trail.current, l.trail.currentFirstFrame, now}
		if err := m.assignSegment(&current, l.id, keys, now); err != nil {
			return err
		}
	}
	allWereInView := m.wasInView(keys)
	history := l.trail.history()
	for i := range slices.Backward(history) {
		segment := &history[i]
		if segment.end.frame < now.frame-1 { // the pages of the previous frame's views already contain it
			if allWereInView {
				break
			}
			if m.wasInView(m.pages.FindKeys(segment.Bounds()).Intersect(keys)) {
				continue
			}
		}
		if err := m.assignSegment(segment, l.id, keys, now); err != nil {
			return err
		}
	}
	return nil
}

// assignSegment adds segment to each page in keys that it overlaps and that was last updated before it ended.
func (m *clearMask) assignSegment(segment *trailSegment, lanternID uint32, keys image.Rectangle, now timestamp) error {
	index := int32(len(m.segments))
	m.segments = append(m.segments, plannedSegment{*segment, lanternID, noSource})
	isCurrent := segment.end.frame == now.frame
	hasFaded := segment.end.fadeEnd() <= now.fadeClock
	return m.pages.EnsureCapsulePages(segment.Capsule, keys, func(page *clearPage) {
		state := &page.State
		if state.lastUpdate.frame == now.frame || segment.end.frame < state.lastUpdate.frame {
			return
		}
		if !isCurrent {
			state.steadyClock = max(state.steadyClock, segment.end.fadeEnd())
		}
		state.isDirty = state.isDirty || !isCurrent || segment.firstFrame > state.lastUpdate.frame
		if segment.end.frame > state.lastUpdate.frame && !hasFaded {
			state.segmentIndices = append(state.segmentIndices, index)
		}
	})
}

// planPage adds a job for page, unless its samples have not changed since its last update.
func (m *clearMask) planPage(page *clearPage, now timestamp) {
	state := &page.State
	isFading := state.lastUpdate.fadeClock < min(state.steadyClock, now.fadeClock)
	// Trails discard faded segments, so a page that was out of view for a whole fade may have missed a change.
	isExpired := state.lastUpdate.frame < now.frame-1 && state.lastUpdate.fadeEnd() <= now.fadeClock
	if !state.isInitialized || state.isDirty || isFading || isExpired {
		bounds := m.pages.PageBounds(page.Key)
		fade := now.fadeClock - state.lastUpdate.fadeClock
		m.updater.beginJob(bounds.Min, page.Index, state.isInitialized, fade, state.erasedLanternIDs)
		m.addGroups(state.segmentIndices, now)
		m.updateOccluderBounds(state, bounds)
	}
	state.isInitialized = true
	state.lastUpdate = now
	state.hasSegments = len(state.segmentIndices) > 0
	state.erasedLanternIDs = state.erasedLanternIDs[:0]
	state.segmentIndices = state.segmentIndices[:0]
}

// addGroups adds a group for each frame in which one of the segments ends, oldest first. The lanterns' combined value
// has its local maxima in those frames, so no other frame can affect the result.
func (m *clearMask) addGroups(segmentIndices []int32, now timestamp) {
	end := m.findNextEnd(segmentIndices, 0)
	for end.frame <= now.frame {
		m.groupSourceIndices = m.groupSourceIndices[:0]
		for _, i := range segmentIndices {
			if segment := &m.segments[i]; segment.firstFrame <= end.frame && end.frame <= segment.end.frame {
				m.groupSourceIndices = append(m.groupSourceIndices, m.ensureSource(segment, now))
			}
		}
		m.updater.addGroup(m.groupSourceIndices, now.fadeClock-end.fadeClock)
		end = m.findNextEnd(segmentIndices, end.frame)
	}
}

// findNextEnd returns the earliest end of the segments after afterFrame. Without one, its frame is math.MaxInt64.
func (m *clearMask) findNextEnd(segmentIndices []int32, afterFrame int64) timestamp {
	next := timestamp{frame: math.MaxInt64}
	for _, i := range segmentIndices {
		if end := m.segments[i].end; end.frame > afterFrame && end.frame < next.frame {
			next = end
		}
	}
	return next
}

// ensureSource returns the index of segment's source in the updater, and adds the source on first use.
func (m *clearMask) ensureSource(segment *plannedSegment, now timestamp) uint32 {
	if segment.sourceIndex == noSource {
		source := shader.FogMaskSource{
			From:      segment.From,
			To:        segment.To,
			Radius:    segment.Radius,
			Strength:  segment.strength,
			Softness:  max(segment.softness, minLanternSoftness),
			LanternId: segment.lanternID,
			SweepFade: segment.sweepFade,
		}
		isCurrent := segment.end.frame == now.frame
		m.updater.addOcclusion(&source, segment.Bounds(), isCurrent)
		segment.sourceIndex = m.updater.addSource(source)
	}
	return uint32(segment.sourceIndex)
}

func (m *clearMask) updateOccluderBounds(state *clearPageState, pageBounds engine.Bounds) {
	margin := m.updater.computeOccluderMargin(m.penetration())
	bounds := pageBounds
	for _, i := range state.segmentIndices {
		segment := &m.segments[i]
		bounds = bounds.Union(engine.BoundsOf(segment.To))
		m.maxOccluderDistance = max(m.maxOccluderDistance, segment.Radius+margin)
	}
	state.occluderBounds = bounds.Grown(margin)
}

// declareUpdate declares the pass that runs the planned jobs, if there are any.
func (m *clearMask) declareUpdate(g *graph.Graph) {
	if m.updater.hasJobs() {
		m.updater.declarePass(g, "fog.update_clear_mask", shader.FogUpdateMask{
			Samples: m.pages.Import(g),
			Push:    shader.FogUpdateMaskPush{Penetration: m.penetration()},
		})
	}
}
