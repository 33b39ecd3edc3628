#include "io/dicom/tc-dicom-cine.h"

#include "io/dicom/tc-order.h"

#include <math.h>
#include <string.h>

static const char OTHER_PURPOSES[] =
    "(?<![a-z])(tag(ged|ging)?|grid|q?flow|venc|perf(usion)?|(sh)?molli|t[12] ?map|lge|psir|"
    "(ti)?scout|locali[sz]er|survey)(?![a-z])";

static int compare_series(const TcDicomImage *a, const TcDicomImage *b) {
  const int orders[] = {strcmp(a->study, b->study), tc_order(a->series_number, b->series_number),
                        strcmp(a->series_uid, b->series_uid), strcmp(a->technique, b->technique)};
  return tc_first_difference(orders, G_N_ELEMENTS(orders));
}

static int compare_acquisition(const TcDicomImage *a, const TcDicomImage *b) {
  const int orders[] = {compare_series(a, b),
                        tc_order(a->acquisition_number, b->acquisition_number),
                        tc_order(a->instance_number, b->instance_number),
                        tc_order(a->frame, b->frame), strcmp(a->instance_uid, b->instance_uid)};
  return tc_first_difference(orders, G_N_ELEMENTS(orders));
}

static int by_acquisition(gconstpointer a, gconstpointer b) {
  return compare_acquisition(*(TcDicomImage *const *)a, *(TcDicomImage *const *)b);
}

static int by_time_in_beat(gconstpointer a, gconstpointer b) {
  const TcDicomImage *first = *(TcDicomImage *const *)a, *second = *(TcDicomImage *const *)b;
  int order = tc_order(first->trigger_ms, second->trigger_ms);
  return order != 0 ? order : tc_order(first->temporal_index, second->temporal_index);
}

static int by_first_image(gconstpointer a, gconstpointer b) {
  return compare_acquisition((*(TcCine *const *)a)->first, (*(TcCine *const *)b)->first);
}

static const TcDicomImage *last_image(const GPtrArray *images) {
  return images->pdata[images->len - 1];
}

static gboolean is_copy(const TcDicomImage *a, const TcDicomImage *b) {
  return compare_acquisition(a, b) == 0 && tc_order(a->trigger_ms, b->trigger_ms) == 0;
}

static GPtrArray *add_list(GPtrArray *lists) {
  GPtrArray *list = g_ptr_array_new();
  g_ptr_array_add(lists, list);
  return list;
}

/* The list for the series and plane of `image`. Those of its series are at the end of `places`. */
static GPtrArray *find_place(GPtrArray *places, const TcDicomImage *image) {
  for (guint i = places->len; i-- > 0;) {
    const TcDicomImage *other = last_image(places->pdata[i]);
    if (compare_series(other, image) != 0)
      break;
    if (tc_plane_equal(&other->plane, &image->plane))
      return places->pdata[i];
  }
  return add_list(places);
}

/* Whether the pictures of one place come from more than one pass through the beat. */
static gboolean has_repeats(const GPtrArray *place) {
  g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)place, NULL, NULL);
  g_ptr_array_sort(sorted, by_time_in_beat);
  const TcDicomImage *first = sorted->pdata[0];
  if (!(last_image(sorted)->trigger_ms > first->trigger_ms))
    return FALSE;
  if (first->stated_frames > 1 && place->len > (guint)first->stated_frames)
    return TRUE;
  for (guint i = 1; i < sorted->len; i++)
    if (((TcDicomImage *)sorted->pdata[i])->trigger_ms ==
        ((TcDicomImage *)sorted->pdata[i - 1])->trigger_ms)
      return TRUE;
  return FALSE;
}

/* The newest pass that `image` continues. */
static GPtrArray *find_pass(GPtrArray *passes, const TcDicomImage *image) {
  for (guint i = passes->len; i-- > 0;)
    if (last_image(passes->pdata[i])->trigger_ms < image->trigger_ms)
      return passes->pdata[i];
  return add_list(passes);
}

static void add_cine(GPtrArray *cines, GPtrArray *images) {
  g_ptr_array_sort(images, by_time_in_beat);
  TcCine cine = {g_ptr_array_ref(images), images->pdata[0], images->len, FALSE};
  cine.shows_function =
      cine.frames > 1 &&
      !g_regex_match_simple(OTHER_PURPOSES, cine.first->description, G_REGEX_CASELESS, 0);
  g_ptr_array_add(cines, g_memdup2(&cine, sizeof cine));
}

static void add_cines_of_place(GPtrArray *cines, GPtrArray *place) {
  if (!has_repeats(place)) {
    add_cine(cines, place);
    return;
  }
  g_autoptr(GPtrArray) passes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < place->len; i++)
    g_ptr_array_add(find_pass(passes, place->pdata[i]), place->pdata[i]);
  for (guint i = 0; i < passes->len; i++)
    add_cine(cines, passes->pdata[i]);
}

static void free_cine(gpointer data) {
  TcCine *cine = data;
  g_ptr_array_unref(cine->images);
  g_free(cine);
}

GPtrArray *tc_cines_from_images(const GPtrArray *images) {
  g_autoptr(GPtrArray) sorted = g_ptr_array_new();
  g_ptr_array_extend(sorted, (GPtrArray *)images, NULL, NULL);
  g_ptr_array_sort(sorted, by_acquisition);

  g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < sorted->len; i++) {
    GPtrArray *place = find_place(places, sorted->pdata[i]);
    if (place->len == 0 || !is_copy(last_image(place), sorted->pdata[i]))
      g_ptr_array_add(place, sorted->pdata[i]);
  }

  GPtrArray *cines = g_ptr_array_new_with_free_func(free_cine);
  for (guint i = 0; i < places->len; i++)
    add_cines_of_place(cines, places->pdata[i]);
  g_ptr_array_sort(cines, by_first_image);
  return cines;
}

double tc_cine_frame_ms(const TcCine *cine) {
  if (cine->frames < 2)
    return NAN;
  double span_ms = last_image(cine->images)->trigger_ms - cine->first->trigger_ms;
  return span_ms > 0 ? span_ms / (cine->frames - 1) : cine->first->beat_ms / cine->frames;
}
