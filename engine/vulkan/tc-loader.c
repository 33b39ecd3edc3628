#define VOLK_IMPLEMENTATION
#include "vulkan/tc-loader.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>

static GOnce instance_once = G_ONCE_INIT;

static VkBool32 report(VkDebugUtilsMessageSeverityFlagBitsEXT severity G_GNUC_UNUSED,
                       VkDebugUtilsMessageTypeFlagsEXT type G_GNUC_UNUSED,
                       const VkDebugUtilsMessengerCallbackDataEXT *finding,
                       void *data G_GNUC_UNUSED) {
  g_warning("%s", finding->pMessage);
  return VK_FALSE;
}

static void add_validation(VkInstanceCreateInfo *info) {
  static const char *const layer = "VK_LAYER_KHRONOS_validation";
  static const char *const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                           VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  static const VkValidationFeatureEnableEXT synchronisation =
      VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  static const VkValidationFeaturesEXT features = {
      .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
      .enabledValidationFeatureCount = 1,
      .pEnabledValidationFeatures = &synchronisation,
  };
  info->pNext = &features;
  info->enabledLayerCount = 1;
  info->ppEnabledLayerNames = &layer;
  info->enabledExtensionCount = G_N_ELEMENTS(extensions);
  info->ppEnabledExtensionNames = extensions;
}

static VkResult listen_to_validation(VkInstance instance) {
  VkDebugUtilsMessengerCreateInfoEXT info = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = report,
  };
  VkDebugUtilsMessengerEXT messenger;
  return vkCreateDebugUtilsMessengerEXT(instance, &info, NULL, &messenger);
}

static gpointer create_instance(gpointer data G_GNUC_UNUSED) {
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .pApplicationName = "Tricine",
                                   .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .pApplicationInfo = &application};
  gboolean validate = g_getenv("TRICINE_VALIDATE") != NULL;
  if (validate)
    add_validation(&info);
  VkInstance instance;
  if (volkInitialize() != VK_SUCCESS || volkGetInstanceVersion() < VK_API_VERSION_1_1 ||
      vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS)
    return NULL;
  volkLoadInstance(instance); /* and never a device's own functions, as there may be several */
  return !validate || listen_to_validation(instance) == VK_SUCCESS ? instance : NULL;
}

VkInstance tc_loader_get_instance(void) {
  return g_once(&instance_once, create_instance, NULL);
}

gboolean tc_loader_may_have_gpu(void) {
  /* The kernel's own drivers, NVIDIA's, and that of Windows's Linux subsystem. */
  static const char *const nodes[] = {"/dev/dri", "/dev/nvidiactl", "/dev/dxg"};
  for (gsize i = 0; i < G_N_ELEMENTS(nodes); i++)
    if (g_file_test(nodes[i], G_FILE_TEST_EXISTS))
      return TRUE;
  return g_atomic_int_get(&instance_once.status) == G_ONCE_STATUS_READY; /* asking is then free */
}

gboolean tc_vk_check(VkResult result, GError **error) {
  switch (result) {
  case VK_ERROR_OUT_OF_HOST_MEMORY:
  case VK_ERROR_OUT_OF_DEVICE_MEMORY:
  case VK_ERROR_TOO_MANY_OBJECTS:
  case VK_ERROR_MEMORY_MAP_FAILED:
    return tc_fail(error, TC_ERROR_TOO_LARGE, _("The Vulkan device has too little free memory"));
  case VK_ERROR_DEVICE_LOST:
    return tc_fail(error, TC_ERROR_DEVICE, _("The Vulkan device was lost"));
  default:
    return result >= VK_SUCCESS ||
           tc_fail(error, TC_ERROR_DEVICE, _("The Vulkan driver failed with code %d"), result);
  }
}
