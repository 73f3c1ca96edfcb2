package driver

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/brume-engine/brume/internal/vk"
)

// FramesInFlight is the number of frames that the GPU may be processing at once, and so the latency of a readback.
const FramesInFlight = 2

// maxPendingSubmissions bounds the queued work and its staging memory.
const maxPendingSubmissions = 16

// resource is a *Buffer or an *Image.
type resource interface{ destroy() }

// closedResource is destroyed when the submission lastFence has completed.
type closedResource struct {
	resource  resource
	lastFence uint64
}

// queue tracks submissions with one timeline semaphore. A submission's fence value is the value that it signals.
// Fence values count up from 1.
type queue struct {
	handle         vk.Queue
	timeline       vk.Semaphore
	lastFence      uint64 // of the latest submission
	completedFence uint64 // the highest value that a wait has returned for

	pendingCommands []*CommandBuffer // oldest first
	idleCommands    []*CommandBuffer
	closedResources []closedResource
	// largeUploadStreak counts the latest completed submissions that all had a large upload.
	largeUploadStreak int

	// The arguments of vkWaitSemaphores, which would be heap allocations as local variables.
	waitInfo  vk.SemaphoreWaitInfo
	waitValue uint64
}

func (d *Device) createTimeline() error {
	typeInfo := vk.SemaphoreTypeCreateInfo{SemaphoreType: vk.SEMAPHORE_TYPE_TIMELINE}
	info := vk.SemaphoreCreateInfo{PNext: unsafe.Pointer(typeInfo.Ref())}
	return d.checkResult(d.vk.CreateSemaphore(d.handle, info.Ref(), &d.queue.timeline), "create a semaphore")
}

// LastFence returns the fence value of the latest submission.
func (d *Device) LastFence() uint64 { return d.queue.lastFence }

// IsComplete reports whether [Device.Wait] has returned for fence or a later value. It never polls the GPU, so its
// result depends on the program's calls and not on timing.
func (d *Device) IsComplete(fence uint64) bool { return fence <= d.queue.completedFence }

// Wait blocks until the submissions up to fence have completed, then recycles their command buffers and destroys the
// closed resources that they used.
func (d *Device) Wait(fence uint64) error {
	q := &d.queue
	fence = min(fence, q.lastFence)
	if d.fatalErr != nil || d.IsComplete(fence) {
		return d.Err()
	}
	q.waitValue = fence
	q.waitInfo = vk.SemaphoreWaitInfo{SemaphoreCount: 1, PSemaphores: &q.timeline, PValues: &q.waitValue}.Typed()
	result := d.vk.WaitSemaphores(d.handle, &q.waitInfo, math.MaxUint64)
	if err := d.checkResult(result, "wait for the GPU"); err != nil {
		return err
	}
	q.completedFence = fence
	d.recycleCommandBuffers()
	d.destroyClosedResources(fence)
	return d.Err()
}

// ReleaseUnused waits for all submissions, then destroys the staging buffers and all closed resources.
// No later submission may use a resource that is already closed.
func (d *Device) ReleaseUnused() error {
	if err := d.Wait(d.queue.lastFence); err != nil {
		return err
	}
	for _, c := range d.queue.idleCommands {
		c.releaseStaging()
	}
	d.destroyClosedResources(math.MaxUint64)
	return nil
}

func (d *Device) recycleCommandBuffers() {
	q := &d.queue
	for len(q.pendingCommands) > 0 && d.IsComplete(q.pendingCommands[0].fence) {
		c := q.pendingCommands[0]
		c.reportPassTimes()
		if c.uploadBytes > maxRetainedStagingBytes/2 {
			q.largeUploadStreak++
		} else {
			q.largeUploadStreak = 0
		}
		q.idleCommands = append(q.idleCommands, c)
		q.pendingCommands = slices.Delete(q.pendingCommands, 0, 1)
	}
	// New memory costs a page fault per page, so a program that uploads this much in every frame keeps its buffers.
	if q.largeUploadStreak > 1 {
		return
	}
	for _, c := range q.idleCommands {
		if c.staging != nil && c.staging.size > maxRetainedStagingBytes {
			c.releaseStaging()
		}
	}
}

// destroyClosedResources destroys the closed resources that no submission after completedFence may use.
func (d *Device) destroyClosedResources(completedFence uint64) {
	d.queue.closedResources = slices.DeleteFunc(d.queue.closedResources, func(closed closedResource) bool {
		if closed.lastFence > completedFence {
			return false
		}
		closed.resource.destroy()
		return true
	})
}

// deferDestruction schedules r for destruction after the next submission, whose passes may already refer to it.
// It returns that submission's fence value.
func (d *Device) deferDestruction(r resource) (lastFence uint64) {
	lastFence = d.queue.lastFence + 1
	if _, isOpen := d.openResources[r]; isOpen {
		delete(d.openResources, r)
		d.queue.closedResources = append(d.queue.closedResources, closedResource{r, lastFence})
	}
	return lastFence
}

// isExpired reports whether a resource with that lastFence was closed before the latest submission.
func (d *Device) isExpired(lastFence uint64) bool {
	return lastFence != 0 && lastFence <= d.queue.lastFence
}

// BeginCommands starts recording a submission. The caller must then call [CommandBuffer.Submit].
func (d *Device) BeginCommands() (*CommandBuffer, error) {
	q := &d.queue
	if len(q.pendingCommands) >= maxPendingSubmissions {
		if err := d.Wait(q.pendingCommands[0].fence); err != nil {
			return nil, err
		}
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	if len(q.idleCommands) == 0 {
		c, err := d.newCommandBuffer()
		if err != nil {
			return nil, err
		}
		q.idleCommands = append(q.idleCommands, c)
	}
	last := len(q.idleCommands) - 1
	c := q.idleCommands[last]
	if err := c.begin(); err != nil {
		return nil, err
	}
	q.idleCommands = q.idleCommands[:last]
	return c, nil
}

// Submit submits the commands, and returns their fence value. If it submits nothing, as after a recording error, the
// value is 0. If the commands used the swapchain's image, that image is then ready for [Swapchain.Present].
func (c *CommandBuffer) Submit() (fence uint64, err error) {
	d := c.device
	q := &d.queue
	fence = q.lastFence + 1
	endErr := d.checkResult(d.vk.EndCommandBuffer(c.handle), "end a command buffer")
	err = cmp.Or(c.err, endErr, d.Err(), d.injectFault())
	if err == nil {
		err = d.checkResult(d.vk.QueueSubmit2(q.handle, 1, c.buildSubmitInfo(fence), 0), "submit commands")
	}
	if err != nil {
		q.idleCommands = append(q.idleCommands, c)
		return 0, err
	}
	c.fence = fence
	q.lastFence = fence
	q.pendingCommands = append(q.pendingCommands, c)
	if c.usesSwapchain {
		d.swapchain.markSubmitted(fence)
	}
	return fence, d.Err()
}

func (c *CommandBuffer) buildSubmitInfo(fence uint64) *vk.SubmitInfo2 {
	d := c.device
	args := &c.args
	args.commandBuffer = vk.CommandBufferSubmitInfo{CommandBuffer: c.handle}.Typed()
	args.signalSemaphores[0] = vk.SemaphoreSubmitInfo{
		Semaphore: d.queue.timeline,
		Value:     fence,
		StageMask: vk.PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
	}.Typed()
	args.submit = vk.SubmitInfo2{
		CommandBufferInfoCount:   1,
		PCommandBufferInfos:      &args.commandBuffer,
		SignalSemaphoreInfoCount: 1,
		PSignalSemaphoreInfos:    &args.signalSemaphores[0],
	}.Typed()
	if c.usesSwapchain {
		imageAcquired, renderFinished := d.swapchain.currentSemaphores()
		// Only color output waits for the image, so that compute passes can start at once.
		args.waitSemaphore = vk.SemaphoreSubmitInfo{
			Semaphore: imageAcquired,
			StageMask: vk.PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
		}.Typed()
		args.signalSemaphores[1] = vk.SemaphoreSubmitInfo{
			Semaphore: renderFinished,
			StageMask: vk.PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
		}.Typed()
		args.submit.WaitSemaphoreInfoCount = 1
		args.submit.PWaitSemaphoreInfos = &args.waitSemaphore
		args.submit.SignalSemaphoreInfoCount = 2
	}
	return &args.submit
}

// waitIdle waits for all work on the queue, including presentation. It ignores the result, because a lost device has
// no work in progress.
func (d *Device) waitIdle() { d.vk.QueueWaitIdle(d.queue.handle) }

func (d *Device) destroyQueue() {
	d.destroyClosedResources(math.MaxUint64)
	for _, c := range slices.Concat(d.queue.pendingCommands, d.queue.idleCommands) {
		d.vk.DestroyCommandPool(d.handle, c.pool)
		d.vk.DestroyQueryPool(d.handle, c.timer.queryPool)
	}
	d.vk.DestroySemaphore(d.handle, d.queue.timeline)
}
