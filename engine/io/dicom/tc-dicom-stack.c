#include "io/dicom/tc-dicom-stack.h"

#include "io/dicom/tc-order.h"

#include <math.h>

/* Slices that overlap by more than this share of their thickness come from different plans. */
#define MOST_OVERLAP 0.25
/* Steps are tried between places that are at most this far apart in the list. */
#define STEP_REACH 3

/* A height in a family of parallel cines, and the best cine there. */
typedef struct {
  const TcCine *cine;
  double height_mm;
  guint rank; /* in the order of acquisition */
  int repeats;
  gboolean taken;
} Place;

static gboolean same_family(const TcCine *a, const TcCine *b) {
  const TcPlane *first = &a->first->plane, *second = &b->first->plane;
  return g_str_equal(a->first->study, b->first->study) && a->shows_function == b->shows_function &&
         (a->frames > 1) == (b->frames > 1) && tc_plane_is_parallel(first, second) &&
         first->scaled == second->scaled && (first->scaled || tc_plane_same_grid(first, second));
}

static gboolean same_technique(const TcCine *a, const TcCine *b) {
  return g_str_equal(a->first->technique, b->first->technique);
}

/* How well two cines go together in a stack; 7 at best. */
static int likeness(const TcCine *a, const TcCine *b) {
  return 4 * (a->frames == b->frames) + 2 * same_technique(a, b) +
         tc_plane_same_grid(&a->first->plane, &b->first->plane);
}

/* The one that is most like the others. Of equals, it takes the one with most frames, since files
 * get lost more often than gained, and then the latest. */
static const TcCine *find_typical(const GPtrArray *cines) {
  const TcCine *typical = cines->pdata[0];
  int most = 0;
  for (guint i = 0; i < cines->len; i++) {
    const TcCine *cine = cines->pdata[i];
    int total = 0;
    for (guint j = 0; j < cines->len; j++)
      total += likeness(cine, cines->pdata[j]);
    if (total > most || (total == most && cine->frames >= typical->frames)) {
      most = total;
      typical = cine;
    }
  }
  return typical;
}

static int by_height(gconstpointer a, gconstpointer b) {
  return tc_order(((const Place *)a)->height_mm, ((const Place *)b)->height_mm);
}

static gboolean is_better(const Place *a, const Place *b, const TcCine *typical) {
  const int orders[] = {
      tc_order(a->cine->frames == typical->frames, b->cine->frames == typical->frames),
      tc_order(same_technique(a->cine, typical), same_technique(b->cine, typical)),
      tc_order(a->rank, b->rank)};
  return tc_first_difference(orders, G_N_ELEMENTS(orders)) > 0;
}

/* Of Place, from base to apex. */
static GArray *find_places(const GPtrArray *family) {
  const TcCine *typical = find_typical(family);
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Place));
  for (guint i = 0; i < family->len; i++) {
    const TcCine *cine = family->pdata[i];
    Place place = {cine, tc_plane_height_mm(&cine->first->plane, &typical->first->plane),
                   .rank = i};
    if (cine->frames == typical->frames || same_technique(cine, typical))
      g_array_append_val(all, place);
  }
  g_array_sort(all, by_height);

  GArray *places = g_array_new(FALSE, FALSE, sizeof(Place));
  g_array_append_vals(places, all->data, 1);
  for (guint i = 1; i < all->len; i++) {
    Place place = g_array_index(all, Place, i);
    Place *last = &g_array_index(places, Place, places->len - 1);
    if (place.height_mm - last->height_mm > 2 * TC_PLANE_TOLERANCE_MM) {
      g_array_append_val(places, place);
      continue;
    }
    place.repeats = ++last->repeats;
    if (is_better(&place, last, typical))
      *last = place;
  }
  return places;
}

/* Takes the places that lie whole steps from place `start`, and scores them: a point for each, less
 * half a point for each hole between them. */
static double take_grid(Place *places, int count, int start, double step_mm) {
  double score = 1;
  places[start].taken = TRUE;
  for (int direction = -1; direction <= 1; direction += 2) {
    double last_mm = places[start].height_mm;
    for (int i = start + direction; i >= 0 && i < count; i += direction) {
      double distance_mm = fabs(places[i].height_mm - last_mm),
             steps = round(distance_mm / step_mm);
      places[i].taken = fabs(distance_mm - steps * step_mm) < TC_PLANE_TOLERANCE_MM;
      if (places[i].taken) {
        score += 1 - (steps - 1) / 2;
        last_mm = places[i].height_mm;
      }
    }
  }
  return score;
}

/* A stack that was planned anew half way goes on off its grid. Without the rest it would pass for
 * whole. Places that also lie among the taken ones belong to a second stack instead. */
static void take_continuation(Place *places, int count, double step_mm) {
  int first = count, last = 0, taken = 0;
  for (int i = 0; i < count; i++)
    if (places[i].taken) {
      first = MIN(first, i);
      last = i;
      taken++;
    }
  if (last - first + 1 - taken > 1)
    return;

  for (int direction = -1; direction <= 1; direction += 2)
    for (int i = (direction < 0 ? first : last) + direction; i >= 0 && i < count; i += direction) {
      double steps = fabs(places[i].height_mm - places[i - direction].height_mm) / step_mm;
      if (steps > 2.5 || steps < 0.25)
        break;
      places[i].taken = TRUE;
    }
}

/* Leaves out, for instance, the single slice on which the stack was planned. */
static void take_best_grid(Place *places, int count) {
  int best_start = 0;
  double best_step_mm = G_MAXFLOAT, best_score = 0;
  for (int i = 0; i < count; i++)
    for (int j = i + 1; j < count && j <= i + STEP_REACH; j++) {
      double step_mm = places[j].height_mm - places[i].height_mm;
      if (step_mm < (1 - MOST_OVERLAP) * places[i].cine->first->thickness_mm)
        continue;
      double score = take_grid(places, count, i, step_mm);
      if (score > best_score || (score == best_score && step_mm < best_step_mm)) {
        best_score = score;
        best_start = i;
        best_step_mm = step_mm;
      }
    }
  take_grid(places, count, best_start, best_step_mm);
  take_continuation(places, count, best_step_mm);
}

/* The slices of one series were planned together, however they are spaced. */
static void take_whole_series(Place *places, int count) {
  g_autoptr(GHashTable) series = g_hash_table_new(g_str_hash, g_str_equal);
  for (int i = 0; i < count; i++)
    if (places[i].taken)
      g_hash_table_add(series, (char *)places[i].cine->first->series_uid);
  for (int i = 0; i < count; i++)
    places[i].taken = g_hash_table_contains(series, places[i].cine->first->series_uid);
}

static int compare_doubles(gconstpointer a, gconstpointer b) {
  return tc_order(*(const double *)a, *(const double *)b);
}

/* The lower median of the known values of `measure` for the first `count` slices, or NAN. */
static double median(const TcStack *stack, int count, double (*measure)(const TcStack *, int)) {
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
  for (int slice = 0; slice < count; slice++) {
    double value = measure(stack, slice);
    if (isfinite(value))
      g_array_append_val(values, value);
  }
  g_array_sort(values, compare_doubles);
  return values->len > 0 ? g_array_index(values, double, (values->len - 1) / 2) : NAN;
}

static double height_mm(const TcStack *stack, int slice) {
  return tc_plane_height_mm(&tc_stack_cine(stack, slice)->first->plane,
                            &stack->typical->first->plane);
}

static void measure_steps(TcStack *stack) {
  int gaps = stack->cines->len - 1;
  double usual_mm = median(stack, gaps, tc_stack_gap_mm);
  stack->uneven_after = -1;
  for (int slice = gaps - 1; slice >= 0; slice--)
    if (fabs(tc_stack_gap_mm(stack, slice) - usual_mm) > TC_PLANE_TOLERANCE_MM)
      stack->uneven_after = slice;
  stack->step_mm = gaps > 0 && stack->uneven_after < 0
                       ? (height_mm(stack, gaps) - height_mm(stack, 0)) / gaps
                       : NAN;
}

/* Moves the best stack out of `family`. */
static TcStack *take_stack(GPtrArray *family) {
  g_autoptr(GArray) found = find_places(family);
  Place *places = &g_array_index(found, Place, 0);
  take_best_grid(places, found->len);
  take_whole_series(places, found->len);

  TcStack *stack = g_new0(TcStack, 1);
  stack->cines = g_ptr_array_new();
  for (guint i = 0; i < found->len; i++) {
    if (!places[i].taken) {
      stack->off_grid++;
      continue;
    }
    stack->repeats += places[i].repeats;
    g_ptr_array_add(stack->cines, (gpointer)places[i].cine);
    g_ptr_array_remove(family, (gpointer)places[i].cine);
  }
  stack->typical = find_typical(stack->cines);
  measure_steps(stack);
  return stack;
}

static void free_stack(gpointer data) {
  TcStack *stack = data;
  g_ptr_array_unref(stack->cines);
  g_free(stack);
}

static GPtrArray *find_family(GPtrArray *families, const TcCine *cine) {
  for (guint i = families->len; i-- > 0;) {
    GPtrArray *family = families->pdata[i];
    if (same_family(family->pdata[0], cine))
      return family;
  }
  g_ptr_array_add(families, g_ptr_array_new());
  return families->pdata[families->len - 1];
}

GPtrArray *tc_stacks_from_cines(const GPtrArray *cines) {
  g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < cines->len; i++)
    g_ptr_array_add(find_family(families, cines->pdata[i]), cines->pdata[i]);

  GPtrArray *stacks = g_ptr_array_new_with_free_func(free_stack);
  for (guint i = 0; i < families->len; i++) {
    GPtrArray *family = families->pdata[i];
    while (family->len > 0)
      g_ptr_array_add(stacks, take_stack(family));
  }
  return stacks;
}

TcPlane tc_stack_plane(const TcStack *stack, int slice) {
  return tc_plane_raised(&stack->typical->first->plane, height_mm(stack, slice));
}

double tc_stack_gap_mm(const TcStack *stack, int slice) {
  return height_mm(stack, slice + 1) - height_mm(stack, slice);
}

static double frame_ms(const TcStack *stack, int slice) {
  return tc_cine_frame_ms(tc_stack_cine(stack, slice));
}

static double beat_ms(const TcStack *stack, int slice) {
  return tc_stack_cine(stack, slice)->first->beat_ms;
}

TcGeometry tc_stack_geometry(const TcStack *stack) {
  TcPlane base = tc_stack_plane(stack, 0);
  TcGeometry geometry = tc_plane_geometry(&base, stack->cines->len, stack->typical->frames);
  geometry.spacing_mm[2] = stack->step_mm;
  geometry.oriented = !g_str_has_prefix(stack->typical->first->description, TC_DICOM_UNORIENTED);
  geometry.frame_ms = median(stack, stack->cines->len, frame_ms);
  return geometry;
}

double tc_stack_heart_rate_bpm(const TcStack *stack) {
  return 60000 / median(stack, stack->cines->len, beat_ms);
}

int tc_stack_compare(const TcStack *a, const TcStack *b) {
  const TcCine *first = a->typical, *second = b->typical;
  const int orders[] = {
      tc_order(first->frames > 1, second->frames > 1),
      tc_order(first->shows_function, second->shows_function),
      tc_order(a->cines->len > 3, b->cines->len > 3),
      tc_order(tc_plane_is_short_axis(&first->first->plane),
               tc_plane_is_short_axis(&second->first->plane)),
      tc_order(a->cines->len, b->cines->len),
      tc_order(!first->first->derived, !second->first->derived),
      tc_order(a->repeats, b->repeats), /* the stack that replaced the other */
      tc_order(first->first->series_number, second->first->series_number),
  };
  return tc_first_difference(orders, G_N_ELEMENTS(orders));
}
