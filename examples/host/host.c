#include "host.h"

#include <stdio.h>
#include <stdlib.h>

#define CHECK_VK(call)                             \
    do {                                           \
        if ((call) < VK_SUCCESS) {                 \
            fprintf(stderr, "%s failed\n", #call); \
            exit(1);                               \
        }                                          \
    } while (0)

static const VkImageSubresourceRange colorRange = {
    .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
    .levelCount = 1,
    .layerCount = 1,
};

static uint32_t findMemoryType(Host *host, uint32_t allowedTypeBits, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(host->physicalDevice, &properties);
    for (uint32_t i = 0; i < properties.memoryTypeCount; i++) {
        if ((allowedTypeBits >> i & 1) && (properties.memoryTypes[i].propertyFlags & flags) == flags) {
            return i;
        }
    }
    fprintf(stderr, "no memory type has the property flags %#x\n", flags);
    exit(1);
}

static VkDeviceMemory allocateMemory(Host *host, VkMemoryRequirements requirements, VkMemoryPropertyFlags flags) {
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = requirements.size,
        .memoryTypeIndex = findMemoryType(host, requirements.memoryTypeBits, flags),
    };
    VkDeviceMemory memory;
    CHECK_VK(vkAllocateMemory(host->device, &info, NULL, &memory));
    return memory;
}

// Brume needs one queue for both graphics and compute.
static uint32_t findQueueFamily(VkPhysicalDevice physicalDevice) {
    const VkQueueFlags flags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[16];
    uint32_t familyCount = sizeof families / sizeof families[0];
    vkGetPhysicalDeviceQueueFamilyProperties(physicalDevice, &familyCount, families);
    for (uint32_t i = 0; i < familyCount; i++) {
        if ((families[i].queueFlags & flags) == flags) {
            return i;
        }
    }
    fprintf(stderr, "no queue family supports both graphics and compute\n");
    exit(1);
}

static void createInstance(Host *host) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    CHECK_VK(vkCreateInstance(&info, NULL, &host->instance));
}

static void createDevice(Host *host) {
    uint32_t deviceCount = 1; // use the first device
    CHECK_VK(vkEnumeratePhysicalDevices(host->instance, &deviceCount, &host->physicalDevice));
    host->queueFamilyIndex = findQueueFamily(host->physicalDevice);

    // Enable the features and the extension that gpu.Needs lists.
    VkPhysicalDeviceVulkan13Features features13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .dynamicRendering = VK_TRUE,
        .synchronization2 = VK_TRUE,
        .maintenance4 = VK_TRUE,
    };
    VkPhysicalDeviceVulkan12Features features12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &features13,
        .timelineSemaphore = VK_TRUE,
    };
    const char *extension = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;

    const float priority = 1;
    VkDeviceQueueCreateInfo queueInfo = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = host->queueFamilyIndex,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features12,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queueInfo,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = &extension,
    };
    CHECK_VK(vkCreateDevice(host->physicalDevice, &info, NULL, &host->device));
    vkGetDeviceQueue(host->device, host->queueFamilyIndex, 0, &host->queue);
}

static void createRenderTarget(Host *host) {
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_SRGB,
        .extent = {WIDTH, HEIGHT, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    CHECK_VK(vkCreateImage(host->device, &info, NULL, &host->image));
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(host->device, host->image, &requirements);
    host->imageMemory = allocateMemory(host, requirements, 0);
    CHECK_VK(vkBindImageMemory(host->device, host->image, host->imageMemory, 0));
}

static void createReadbackBuffer(Host *host) {
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = 4 * WIDTH * HEIGHT,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    CHECK_VK(vkCreateBuffer(host->device, &info, NULL, &host->readbackBuffer));
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(host->device, host->readbackBuffer, &requirements);
    VkMemoryPropertyFlags flags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    host->readbackMemory = allocateMemory(host, requirements, flags);
    CHECK_VK(vkBindBufferMemory(host->device, host->readbackBuffer, host->readbackMemory, 0));
    CHECK_VK(vkMapMemory(host->device, host->readbackMemory, 0, VK_WHOLE_SIZE, 0, &host->pixels));
}

static void createCommandPool(Host *host) {
    VkCommandPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = host->queueFamilyIndex,
    };
    CHECK_VK(vkCreateCommandPool(host->device, &info, NULL, &host->commandPool));
}

Host createHost(void) {
    Host host = {0};
    createInstance(&host);
    createDevice(&host);
    createRenderTarget(&host);
    createReadbackBuffer(&host);
    createCommandPool(&host);
    return host;
}

void destroyHost(Host *host) {
    vkDestroyCommandPool(host->device, host->commandPool, NULL);
    vkDestroyImage(host->device, host->image, NULL);
    vkDestroyBuffer(host->device, host->readbackBuffer, NULL);
    vkFreeMemory(host->device, host->imageMemory, NULL);
    vkFreeMemory(host->device, host->readbackMemory, NULL);
    vkDestroyDevice(host->device, NULL);
    vkDestroyInstance(host->instance, NULL);
}

// The command buffer is freed only with the pool, which is acceptable for a program of a few frames.
static VkCommandBuffer beginCommands(Host *host) {
    VkCommandBufferAllocateInfo allocateInfo = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = host->commandPool,
        .commandBufferCount = 1,
    };
    VkCommandBuffer commands;
    CHECK_VK(vkAllocateCommandBuffers(host->device, &allocateInfo, &commands));
    VkCommandBufferBeginInfo beginInfo = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK_VK(vkBeginCommandBuffer(commands, &beginInfo));
    return commands;
}

static void submitCommands(Host *host, VkCommandBuffer commands) {
    CHECK_VK(vkEndCommandBuffer(commands));
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK_VK(vkQueueSubmit(host->queue, 1, &info, VK_NULL_HANDLE));
}

void drawScene(Host *host) {
    VkCommandBuffer commands = beginCommands(host);
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        .image = host->image,
        .subresourceRange = colorRange,
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         0, 0, NULL, 0, NULL, 1, &barrier);
    VkClearColorValue blue = {.float32 = {0, 0, 0.216f, 1}}; // linear; 128 in sRGB
    vkCmdClearColorImage(commands, host->image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &blue, 1, &colorRange);
    submitCommands(host, commands);
}

void readPixels(Host *host) {
    VkCommandBuffer commands = beginCommands(host);
    VkBufferImageCopy region = {
        .imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
        .imageExtent = {WIDTH, HEIGHT, 1},
    };
    vkCmdCopyImageToBuffer(commands, host->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           host->readbackBuffer, 1, &region);
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &barrier, 0, NULL, 0, NULL);
    submitCommands(host, commands);
    CHECK_VK(vkQueueWaitIdle(host->queue));
}
