#include "edit/tc-ring.h"

/* Of a structure's outline, the share that meets the background. */
#define MOST_OPEN_IF_ENCLOSED 0.1
#define LEAST_OPEN_IF_EXPOSED 0.25

/* The pixels beside pixel `i` of an image; gives how many. */
static int find_neighbours(int i, int nx, int ny, int neighbours[4]) {
  int count = 0, x = i % nx, y = i / nx;
  if (x > 0)
    neighbours[count++] = i - 1;
  if (x < nx - 1)
    neighbours[count++] = i + 1;
  if (y > 0)
    neighbours[count++] = i - nx;
  if (y < ny - 1)
    neighbours[count++] = i + nx;
  return count;
}

/* Moves the patch that holds `first` from `pending` to `patch`, and counts what it borders on. */
static void gather_patch(const TcArray *mask, guint8 *pending, int first, GArray *patch,
                         int contacts[TC_N_LABELS]) {
  pending[first] = FALSE;
  g_array_append_val(patch, first);
  for (guint next = 0; next < patch->len; next++) {
    int neighbours[4];
    int count =
        find_neighbours(g_array_index(patch, int, next), mask->dims[1], mask->dims[0], neighbours);
    for (int i = 0; i < count; i++) {
      contacts[mask->u8[neighbours[i]]]++;
      if (pending[neighbours[i]]) {
        pending[neighbours[i]] = FALSE;
        g_array_append_val(patch, neighbours[i]);
      }
    }
  }
}

static TcLabel replacement(TcLabel erased, const int contacts[TC_N_LABELS]) {
  int outside = contacts[TC_LABEL_NONE] + contacts[TC_LABEL_RV];
  if (erased == TC_LABEL_LV)
    return contacts[TC_LABEL_MYOCARDIUM] >= outside ? TC_LABEL_MYOCARDIUM : TC_LABEL_NONE;
  if (erased != TC_LABEL_MYOCARDIUM)
    return TC_LABEL_NONE;
  if (outside + contacts[TC_LABEL_LV] == 0)
    return TC_LABEL_MYOCARDIUM;
  /* A cut right through the wall meets both sides about equally, and is meant as a gap. */
  if (contacts[TC_LABEL_LV] > 2 * outside)
    return TC_LABEL_LV;
  return contacts[TC_LABEL_RV] == outside + contacts[TC_LABEL_LV] ? TC_LABEL_RV : TC_LABEL_NONE;
}

void tc_ring_erase(TcArray *mask, const guint8 *covered, TcLabel label) {
  g_autoptr(TcArray) before = tc_array_copy(mask);
  g_autofree guint8 *pending = g_malloc(mask->count);
  for (gsize i = 0; i < mask->count; i++)
    pending[i] = covered[i] && mask->u8[i] == label;
  for (gsize i = 0; i < mask->count; i++) {
    if (!pending[i])
      continue;
    g_autoptr(GArray) patch = g_array_new(FALSE, FALSE, sizeof(int));
    int contacts[TC_N_LABELS] = {0};
    gather_patch(before, pending, i, patch, contacts);
    TcLabel left = replacement(label, contacts);
    for (guint pixel = 0; pixel < patch->len; pixel++)
      mask->u8[g_array_index(patch, int, pixel)] = left;
  }
}

void tc_ring_drop_strays(TcArray *mask) {
  if (!memchr(mask->u8, TC_LABEL_LV, mask->count))
    return;
  g_autofree guint8 *pending = g_malloc(mask->count);
  for (gsize i = 0; i < mask->count; i++)
    pending[i] = mask->u8[i] == TC_LABEL_MYOCARDIUM;
  for (gsize i = 0; i < mask->count; i++) {
    if (!pending[i])
      continue;
    g_autoptr(GArray) patch = g_array_new(FALSE, FALSE, sizeof(int));
    int contacts[TC_N_LABELS] = {0};
    gather_patch(mask, pending, i, patch, contacts);
    for (guint pixel = 0; contacts[TC_LABEL_LV] == 0 && pixel < patch->len; pixel++)
      mask->u8[g_array_index(patch, int, pixel)] = TC_LABEL_NONE;
  }
}

gboolean tc_ring_has_swapped_labels(const TcArray *stack) {
  double outline[TC_N_LABELS] = {0}, open[TC_N_LABELS] = {0};
  int ny = stack->dims[1], nx = stack->dims[2];
  for (int slice = 0; slice < stack->dims[0]; slice++) {
    const guint8 *mask = tc_array_at(stack, slice);
    for (int pixel = 0; pixel < ny * nx; pixel++) {
      int neighbours[4], count = mask[pixel] ? find_neighbours(pixel, nx, ny, neighbours) : 0;
      for (int i = 0; i < count; i++) {
        outline[mask[pixel]] += mask[neighbours[i]] != mask[pixel];
        open[mask[pixel]] += mask[neighbours[i]] == TC_LABEL_NONE;
      }
    }
  }
  gboolean other_enclosed = FALSE;
  for (TcLabel label = TC_LABEL_RV; label < TC_LABEL_LV; label++)
    other_enclosed |= open[label] < MOST_OPEN_IF_ENCLOSED * outline[label];
  return other_enclosed && open[TC_LABEL_LV] >= LEAST_OPEN_IF_EXPOSED * outline[TC_LABEL_LV];
}
