package driver

import (
	"image"
	"maps"
	"math"
	"testing"

	"github.com/brume-engine/brume/internal/vk"
)

func TestSelectExtentUsesFramebufferSizeOnlyIfSurfaceHasNone(t *testing.T) {
	capabilities := vk.SurfaceCapabilitiesKHR{
		CurrentExtent:  vk.Extent2D{Width: math.MaxUint32, Height: math.MaxUint32},
		MinImageExtent: vk.Extent2D{Width: 1, Height: 1},
		MaxImageExtent: vk.Extent2D{Width: 4096, Height: 1000},
	}
	framebufferSize := image.Pt(2560, 1440)
	if actual := selectExtent(&capabilities, framebufferSize); actual.Width != 2560 || actual.Height != 1000 {
		t.Errorf("got %v, expected 2560×1000", actual)
	}
	capabilities.CurrentExtent = vk.Extent2D{Width: 640, Height: 480}
	if actual := selectExtent(&capabilities, framebufferSize); actual != capabilities.CurrentExtent {
		t.Errorf("got %v, expected %v", actual, capabilities.CurrentExtent)
	}
}

func TestSelectPresentModePrefersFastestWithoutVSync(t *testing.T) {
	const fifo, mailbox = vk.PRESENT_MODE_FIFO_KHR, vk.PRESENT_MODE_MAILBOX_KHR
	for _, test := range []struct {
		supported []vk.PresentModeKHR
		vsync     bool
		expected  vk.PresentModeKHR
	}{
		{[]vk.PresentModeKHR{fifo, mailbox}, true, fifo},
		{[]vk.PresentModeKHR{fifo, mailbox}, false, mailbox},
		{[]vk.PresentModeKHR{fifo}, false, fifo},
	} {
		if actual := selectPresentMode(test.supported, test.vsync); actual != test.expected {
			t.Errorf("%v with vsync %v: got %d, expected %d", test.supported, test.vsync, actual, test.expected)
		}
	}
}

type fixedSizeWindow struct{ Window }

func (fixedSizeWindow) FramebufferSize() image.Point { return image.Pt(8, 8) }

// mockPresenter is a presentation engine that fails the test if a semaphore is reused while it is in use.
type mockPresenter struct {
	t              *testing.T
	nextImages     []uint32                // the results of the next acquisitions
	presentedImage map[vk.Semaphore]uint32 // the semaphore is in use until that image is acquired again
	waitingFence   map[vk.Semaphore]uint64 // the submission that waits on the semaphore
	lastFence      uint64
	completedFence uint64
}

func (p *mockPresenter) acquire(_, _, _ uintptr, semaphore vk.Semaphore, _ uintptr, index *uint32) vk.Result {
	if fence := p.waitingFence[semaphore]; fence > p.completedFence {
		p.t.Errorf("semaphore %d is used to acquire while submission %d waits on it", semaphore, fence)
	}
	*index = p.nextImages[0]
	p.nextImages = p.nextImages[1:]
	maps.DeleteFunc(p.presentedImage, func(_ vk.Semaphore, presented uint32) bool { return presented == *index })
	return vk.SUCCESS
}

func (p *mockPresenter) submit(_, _ uintptr, info *vk.SubmitInfo2) vk.Result {
	p.lastFence++
	p.waitingFence[info.PWaitSemaphoreInfos.Semaphore] = p.lastFence
	return vk.SUCCESS
}

func (p *mockPresenter) present(_ uintptr, info *vk.PresentInfoKHR) vk.Result {
	semaphore := *info.PWaitSemaphores
	if _, isInUse := p.presentedImage[semaphore]; isInUse {
		p.t.Errorf("semaphore %d is signaled again while a presentation waits on it", semaphore)
	}
	p.presentedImage[semaphore] = *info.PImageIndices
	return vk.SUCCESS
}

func (p *mockPresenter) wait(_ uintptr, info *vk.SemaphoreWaitInfo) vk.Result {
	p.completedFence = *info.PValues
	return vk.SUCCESS
}

// Lavapipe always returns images in round-robin order, so a mock returns them out of order.
func TestSwapchainNeverReusesSemaphoreInFlight(t *testing.T) {
	d := openDevice(t)
	imageOrder := []uint32{0, 1, 1, 2, 0, 2, 2, 1, 0, 0, 1, 2}
	presenter := &mockPresenter{
		t:              t,
		nextImages:     imageOrder,
		presentedImage: map[vk.Semaphore]uint32{},
		waitingFence:   map[vk.Semaphore]uint64{},
	}
	mockCommands(d, map[string]any{
		"vkAcquireNextImageKHR": presenter.acquire,
		"vkQueueSubmit2":        presenter.submit,
		"vkQueuePresentKHR":     presenter.present,
		"vkWaitSemaphores":      presenter.wait,
	})
	s := &Swapchain{device: d, window: fixedSizeWindow{}, size: image.Pt(8, 8), renderFinished: []vk.Semaphore{1, 2, 3}}
	for i := range s.acquireSemaphores {
		s.acquireSemaphores[i].handle = vk.Semaphore(10 + i)
	}
	for range s.renderFinished {
		s.images = append(s.images, must(d.NewImage(ImageDesc{Width: 8, Height: 8, Format: vk.FORMAT_R8G8B8A8_UNORM})))
	}
	d.swapchain = s
	defer func() { d.swapchain = nil }()

	for _, expected := range imageOrder {
		acquired := must(s.Acquire())
		commands := must(d.BeginCommands())
		commands.PipelineBarrier([]Barrier{
			{Destination: ColorAttachmentWrite, Image: acquired, NewLayout: vk.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
		})
		must(commands.Submit())
		err := s.Present()
		presented := presenter.presentedImage[s.renderFinished[expected]]
		if err != nil || acquired != s.images[expected] || presented != expected {
			t.Fatalf("got error %v or the wrong image, expected image %d to be presented", err, expected)
		}
	}
}
