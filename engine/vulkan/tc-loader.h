/* Vulkan itself, loaded at run time so that Tricine starts without it. */
#pragma once

#include <glib.h>
#include <volk.h>

/* The process's one instance, made at the first call and then kept; NULL without a loader or a
 * driver. With TRICINE_VALIDATE set in the environment it runs under Khronos's validation layer,
 * whose findings become g_warning()s, and is NULL if that layer is not installed. */
VkInstance tc_loader_get_instance(void);

/* FALSE if there is surely no GPU. Spares loading every driver, and LLVM with them, to learn it. */
gboolean tc_loader_may_have_gpu(void);

/* Whether `result` is a success. */
gboolean tc_vk_check(VkResult result, GError **error);
