package driver

import (
	"errors"
	"image"
	"math"
	"slices"

	"github.com/brume-engine/brume/internal/vk"
)

// Swapchain provides a window's images. It rebuilds itself when the window changes.
type Swapchain struct {
	device       *Device
	window       Window
	handle       vk.SwapchainKHR
	size         image.Point
	vsync        bool
	needsRebuild bool

	images []*Image
	// renderFinished has a semaphore for each image, rather than for each frame. Only acquiring an image again proves
	// that its previous presentation no longer waits on the semaphore.
	renderFinished []vk.Semaphore
	// acquireSemaphores is a ring, indexed by acquireIndex.
	acquireSemaphores [FramesInFlight + 1]acquireSemaphore
	acquireIndex      int

	imageIndex  uint32
	isAcquired  bool // images[imageIndex] is acquired, and not yet submitted
	isSubmitted bool // it is submitted, and not yet presented
	presentInfo vk.PresentInfoKHR
}

// acquireSemaphore can be reused when lastFence, the submission that waits on it, has completed.
type acquireSemaphore struct {
	handle    vk.Semaphore
	lastFence uint64
}

// SetVSync sets whether presentation waits for the vertical blank. The default is true.
func (s *Swapchain) SetVSync(vsync bool) {
	if vsync != s.vsync {
		s.vsync = vsync
		s.needsRebuild = true
	}
}

// Acquire returns the next image to draw to, or nil while the window has no area.
func (s *Swapchain) Acquire() (*Image, error) {
	d := s.device
	semaphore := &s.acquireSemaphores[s.acquireIndex]
	if err := d.Wait(semaphore.lastFence); err != nil || s.isAcquired {
		return s.acquiredImage(), err
	}
	// During a resize, a new swapchain can be out of date at once, so this tries twice.
	for range 2 {
		size := s.window.FramebufferSize()
		if size.X <= 0 || size.Y <= 0 {
			break
		}
		if s.needsRebuild || size != s.size {
			if err := s.rebuild(size); err != nil || s.needsRebuild {
				return nil, err
			}
		}
		result := d.vk.AcquireNextImageKHR(d.handle, s.handle, math.MaxUint64, semaphore.handle, 0, &s.imageIndex)
		s.needsRebuild = isOutOfDate(result)
		if result == vk.ERROR_OUT_OF_DATE_KHR {
			continue
		}
		if err := d.checkResult(result, "acquire a swapchain image"); err != nil {
			return nil, err
		}
		// The submission waits on the semaphore at the color output stage, so the image's first barrier must have that
		// stage as its source.
		s.images[s.imageIndex].syncState = SyncState{LastWrite: ColorAttachmentWrite}
		s.isAcquired = true
		break
	}
	return s.acquiredImage(), nil
}

func isOutOfDate(result vk.Result) bool {
	return result == vk.SUBOPTIMAL_KHR || result == vk.ERROR_OUT_OF_DATE_KHR
}

// acquiredImage returns nil if no image is acquired. s may be nil.
func (s *Swapchain) acquiredImage() *Image {
	if s == nil || !s.isAcquired {
		return nil
	}
	return s.images[s.imageIndex]
}

func (s *Swapchain) currentSemaphores() (imageAcquired, renderFinished vk.Semaphore) {
	return s.acquireSemaphores[s.acquireIndex].handle, s.renderFinished[s.imageIndex]
}

func (s *Swapchain) markSubmitted(fence uint64) {
	s.acquireSemaphores[s.acquireIndex].lastFence = fence
	s.acquireIndex = (s.acquireIndex + 1) % len(s.acquireSemaphores)
	s.isAcquired = false
	s.isSubmitted = true
}

// Present presents the acquired image, if a submission has drawn to it.
func (s *Swapchain) Present() error {
	d := s.device
	if !s.isSubmitted || d.fatalErr != nil {
		return d.fatalErr
	}
	s.isSubmitted = false
	s.presentInfo = vk.PresentInfoKHR{
		WaitSemaphoreCount: 1,
		PWaitSemaphores:    &s.renderFinished[s.imageIndex],
		SwapchainCount:     1,
		PSwapchains:        &s.handle,
		PImageIndices:      &s.imageIndex,
	}.Typed()
	result := d.vk.QueuePresentKHR(d.queue.handle, &s.presentInfo)
	if isOutOfDate(result) {
		s.needsRebuild = true
		return nil
	}
	return d.checkResult(result, "present a frame")
}

// rebuild replaces the swapchain if it no longer matches the surface. If the surface has no area, or is already out
// of date again, needsRebuild stays true.
func (s *Swapchain) rebuild(framebufferSize image.Point) error {
	d := s.device
	info, err := s.buildCreateInfo(framebufferSize)
	// A window manager may report a new framebuffer size before the surface has it, so the surface's size decides.
	size := image.Pt(int(info.ImageExtent.Width), int(info.ImageExtent.Height))
	s.needsRebuild = s.needsRebuild || size != s.size
	if err != nil || !s.needsRebuild || size.X == 0 || size.Y == 0 {
		return err
	}
	d.waitIdle()
	var newHandle vk.SwapchainKHR
	result := d.vk.CreateSwapchainKHR(d.handle, info.Ref(), &newHandle)
	s.destroy()
	if result == vk.ERROR_OUT_OF_DATE_KHR {
		return nil
	}
	if err := d.checkResult(result, "create a swapchain"); err != nil {
		return err
	}
	s.handle = newHandle
	if err := s.createImageObjects(ImageDesc{Width: size.X, Height: size.Y, Format: info.ImageFormat}); err != nil {
		return err
	}
	s.needsRebuild = false
	s.size = size
	return nil
}

// buildCreateInfo selects the swapchain's parameters from those that the surface supports.
func (s *Swapchain) buildCreateInfo(framebufferSize image.Point) (info vk.SwapchainCreateInfoKHR, err error) {
	d := s.device
	surface := d.instance.surface
	var capabilities vk.SurfaceCapabilitiesKHR
	capabilitiesResult := d.vk.GetPhysicalDeviceSurfaceCapabilitiesKHR(d.physical.handle, surface, &capabilities)
	formats, formatsResult := vk.Enumerate(func(count *uint32, items *vk.SurfaceFormatKHR) vk.Result {
		return d.vk.GetPhysicalDeviceSurfaceFormatsKHR(d.physical.handle, surface, count, items)
	})
	presentModes, modesResult := vk.Enumerate(func(count *uint32, items *vk.PresentModeKHR) vk.Result {
		return d.vk.GetPhysicalDeviceSurfacePresentModesKHR(d.physical.handle, surface, count, items)
	})
	// Error codes are negative, so the minimum is an error if any of the three is.
	result := min(capabilitiesResult, formatsResult, modesResult)
	if err := d.checkResult(result, "query the window's surface"); err != nil {
		return info, err
	}
	format, ok := selectSurfaceFormat(formats)
	if !ok {
		return info, errors.New("the window's surface supports no 8-bit sRGB format: set the display to 24-bit color")
	}
	imageCount := capabilities.MinImageCount + 1
	if capabilities.MaxImageCount > 0 {
		imageCount = min(imageCount, capabilities.MaxImageCount)
	}
	optionalUsage := capabilities.SupportedUsageFlags & vk.IMAGE_USAGE_TRANSFER_SRC_BIT
	// This selects the lowest set bit, which is OPAQUE wherever that is supported.
	compositeAlpha := capabilities.SupportedCompositeAlpha & -capabilities.SupportedCompositeAlpha
	return vk.SwapchainCreateInfoKHR{
		Surface:          surface,
		OldSwapchain:     s.handle,
		MinImageCount:    imageCount,
		ImageFormat:      format.Format,
		ImageColorSpace:  format.ColorSpace,
		ImageExtent:      selectExtent(&capabilities, framebufferSize),
		ImageArrayLayers: 1,
		ImageUsage:       vk.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | optionalUsage,
		PreTransform:     capabilities.CurrentTransform,
		CompositeAlpha:   vk.CompositeAlphaFlagBitsKHR(compositeAlpha),
		PresentMode:      selectPresentMode(presentModes, s.vsync),
		Clipped:          vk.FALSE, // so that a capture includes the pixels behind other windows
	}, nil
}

func selectSurfaceFormat(supported []vk.SurfaceFormatKHR) (vk.SurfaceFormatKHR, bool) {
	for _, format := range []vk.Format{
		vk.FORMAT_B8G8R8A8_SRGB, vk.FORMAT_R8G8B8A8_SRGB, vk.FORMAT_B8G8R8A8_UNORM, vk.FORMAT_R8G8B8A8_UNORM,
	} {
		candidate := vk.SurfaceFormatKHR{Format: format, ColorSpace: vk.COLOR_SPACE_SRGB_NONLINEAR_KHR}
		if slices.Contains(supported, candidate) {
			return candidate, true
		}
	}
	return vk.SurfaceFormatKHR{}, false
}

func selectExtent(capabilities *vk.SurfaceCapabilitiesKHR, framebufferSize image.Point) vk.Extent2D {
	if capabilities.CurrentExtent.Width != math.MaxUint32 {
		return capabilities.CurrentExtent
	}
	// On Wayland, the swapchain determines the size of the surface.
	minExtent, maxExtent := capabilities.MinImageExtent, capabilities.MaxImageExtent
	return vk.Extent2D{
		Width:  min(max(uint32(framebufferSize.X), minExtent.Width), maxExtent.Width),
		Height: min(max(uint32(framebufferSize.Y), minExtent.Height), maxExtent.Height),
	}
}

func selectPresentMode(supported []vk.PresentModeKHR, vsync bool) vk.PresentModeKHR {
	for _, mode := range []vk.PresentModeKHR{vk.PRESENT_MODE_IMMEDIATE_KHR, vk.PRESENT_MODE_MAILBOX_KHR} {
		if !vsync && slices.Contains(supported, mode) {
			return mode
		}
	}
	return vk.PRESENT_MODE_FIFO_KHR
}

// createImageObjects wraps the images of a new swapchain, and creates its semaphores.
func (s *Swapchain) createImageObjects(desc ImageDesc) error {
	d := s.device
	handles, result := vk.Enumerate(func(count *uint32, items *vk.Image) vk.Result {
		return d.vk.GetSwapchainImagesKHR(d.handle, s.handle, count, items)
	})
	err := d.checkResult(result, "list the swapchain's images")
	s.renderFinished = make([]vk.Semaphore, len(handles))
	for i, handle := range handles {
		wrapped := &Image{device: d, desc: desc, handle: handle, finalLayout: vk.IMAGE_LAYOUT_PRESENT_SRC_KHR}
		s.images = append(s.images, wrapped)
		err = errors.Join(err, wrapped.createView(), d.createBinarySemaphore(&s.renderFinished[i]))
	}
	for i := range s.acquireSemaphores {
		err = errors.Join(err, d.createBinarySemaphore(&s.acquireSemaphores[i].handle))
	}
	return err
}

func (d *Device) createBinarySemaphore(handle *vk.Semaphore) error {
	return d.checkResult(d.vk.CreateSemaphore(d.handle, vk.SemaphoreCreateInfo{}.Ref(), handle), "create a semaphore")
}

// destroy destroys the VkSwapchainKHR, its image views and its semaphores. The queue must be idle.
func (s *Swapchain) destroy() {
	d := s.device
	for i := range s.images {
		s.images[i].destroy()
		d.vk.DestroySemaphore(d.handle, s.renderFinished[i])
	}
	for _, semaphore := range s.acquireSemaphores {
		d.vk.DestroySemaphore(d.handle, semaphore.handle)
	}
	d.vk.DestroySwapchainKHR(d.handle, s.handle)
	clear(s.acquireSemaphores[:])
	s.handle = 0
	s.images = nil
	s.renderFinished = nil
	s.isSubmitted = false
}
