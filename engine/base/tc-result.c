#include "base/tc-result.h"

TcResult *tc_result_new(void) {
  return g_atomic_rc_box_new0(TcResult);
}

TcResult *tc_result_ref(const TcResult *result) {
  return g_atomic_rc_box_acquire((TcResult *)result);
}

static void clear(gpointer data) {
  TcResult *result = data;
  g_clear_pointer(&result->images, tc_array_unref);
  g_clear_pointer(&result->labels, tc_array_unref);
  g_clear_pointer(&result->confidence, tc_array_unref);
  tc_motion_clear(&result->motion);
}

void tc_result_unref(TcResult *result) {
  g_atomic_rc_box_release_full(result, clear);
}
