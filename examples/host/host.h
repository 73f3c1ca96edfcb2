// A minimal Vulkan renderer with no dependency on Brume. Each function prints a message and exits if Vulkan fails.
#include <vulkan/vulkan.h>

enum { WIDTH = 640, HEIGHT = 360 };

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physicalDevice;
    VkDevice device;
    uint32_t queueFamilyIndex;
    VkQueue queue;
    VkCommandPool commandPool;

    VkImage image; // the render target
    VkDeviceMemory imageMemory;

    VkBuffer readbackBuffer;
    VkDeviceMemory readbackMemory;
    void *pixels; // the mapped readbackMemory
} Host;

Host createHost(void);
void destroyHost(Host *host);

// Clears the image to blue, and leaves it in VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL.
void drawScene(Host *host);

// Copies the image, which must be in VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to host->pixels, and waits for the copy.
// A real renderer would present the image instead.
void readPixels(Host *host);
