#include "learn/tc-marker.h"

#include "measure/tc-scores.h"

#include <math.h>

enum {
  ED,
  ES
};

struct TcMarker {
  const TcGeometry *geometry;
  int frames[2];
  const TcArray *truth[2];         /* U8 [slice][y][x], both or neither */
  TcArray *predicted[2], *carried; /* likewise; `carried` is ED's truth on ES */
  TcTally tally;                   /* of the scores that each slice has */
  double muscle_pixels, jacobian_sum, jacobian_squares;
};

TcMarker *tc_marker_new(const TcScan *scan) {
  TcMarker *marker = g_new0(TcMarker, 1);
  const TcGeometry *geometry = marker->geometry = &scan->geometry;
  marker->frames[ED] = MAX(scan->ed_frame, 0);
  marker->frames[ES] = scan->es_frame;
  if (scan->ed_labels && scan->es_labels) {
    marker->truth[ED] = scan->ed_labels;
    marker->truth[ES] = scan->es_labels;
  }
  marker->carried = tc_array_new(TC_U8, geometry->slices, geometry->ny, geometry->nx);
  marker->predicted[ED] = tc_array_copy(marker->carried);
  marker->predicted[ES] = tc_array_copy(marker->carried);
  return marker;
}

void tc_marker_free(TcMarker *marker) {
  tc_array_unref(marker->predicted[ED]);
  tc_array_unref(marker->predicted[ES]);
  tc_array_unref(marker->carried);
  g_free(marker);
}

/* Reads a [y][x][channels] image at each pixel plus its displacement. */
static void resample(const TcArray *displacement, const float *image, int channels, float *out) {
  int ny = displacement->dims[0], nx = displacement->dims[1];
  const float *shift = displacement->f32;
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++, shift += 2, out += channels)
      tc_interpolate(image, nx, ny, channels, (TcPoint){x + shift[0], y + shift[1]}, out);
}

static TcArray *displacement_of(const TcMarker *marker, const TcMotion *motion, int from, int to) {
  return tc_motion_displacement(motion, marker->geometry->nx, marker->geometry->ny, from, to);
}

/* Every other frame, moved onto ED, against ED. */
static void mark_registration(TcMarker *marker, const TcMotion *motion, const TcArray *cine) {
  int ed = marker->frames[ED], frames = cine->dims[0];
  g_autoptr(TcArray) moved = tc_array_new(TC_F32, frames - 1, cine->dims[1], cine->dims[2]);
  g_autoptr(TcArray) still = tc_array_copy(moved);
  for (int i = 0; i < frames - 1; i++) {
    int frame = i + (i >= ed);
    g_autoptr(TcArray) displacement = displacement_of(marker, motion, ed, frame);
    resample(displacement, tc_array_at(cine, frame), 1, tc_array_at(moved, i));
    memcpy(tc_array_at(still, i), tc_array_at(cine, ed), tc_array_bytes(cine) / frames);
  }
  tc_tally_add(&marker->tally, TC_SCORE_REGISTERED_PSNR, tc_psnr_db(still, moved, NULL));
  tc_tally_add(&marker->tally, TC_SCORE_REGISTERED_SSIM, tc_ssim(still, moved, NULL));
}

static void carry_labels(const TcArray *displacement, const guint8 *labels, guint8 *carried) {
  gsize pixels = displacement->count / 2;
  g_autoptr(TcArray) shares = tc_array_new(TC_F32, pixels, TC_N_LABELS);
  g_autoptr(TcArray) moved = tc_array_copy(shares);
  for (gsize i = 0; i < pixels; i++)
    shares->f32[i * TC_N_LABELS + labels[i]] = 1;
  resample(displacement, shares->f32, TC_N_LABELS, moved->f32);
  for (gsize i = 0; i < pixels; i++) {
    const float *share = moved->f32 + i * TC_N_LABELS;
    for (TcLabel label = 0; label < TC_N_LABELS; label++)
      if (share[label] > share[carried[i]])
        carried[i] = label;
  }
}

static void mark_systole(TcMarker *marker, int slice, const TcMotion *motion) {
  const guint8 *labels = tc_array_at(marker->truth[ED], slice);
  int ed = marker->frames[ED], es = marker->frames[ES];
  g_autoptr(TcArray) back = displacement_of(marker, motion, es, ed);
  g_autoptr(TcArray) unfolding = tc_jacobian(back);
  carry_labels(back, labels, tc_array_at(marker->carried, slice));
  tc_tally_add(&marker->tally, TC_SCORE_FOLDED, tc_folded_percent(unfolding, NULL));

  g_autoptr(TcArray) forth = displacement_of(marker, motion, ed, es);
  g_autoptr(TcArray) jacobian = tc_jacobian(forth);
  for (gsize i = 0; i < jacobian->count; i++)
    if (labels[i] == TC_LABEL_MYOCARDIUM) {
      marker->muscle_pixels++;
      marker->jacobian_sum += jacobian->f32[i];
      marker->jacobian_squares += (double)jacobian->f32[i] * jacobian->f32[i];
    }
}

static gboolean has_systole(const TcMarker *marker) {
  return marker->truth[ED] && marker->frames[ED] != marker->frames[ES];
}

void tc_marker_add(TcMarker *marker, int slice, const TcResult *result, const TcArray *reference) {
  g_autoptr(TcArray) images = tc_array_magnitude(result->images);
  if (reference) {
    tc_tally_add(&marker->tally, TC_SCORE_PSNR, tc_psnr_db(reference, images, NULL));
    tc_tally_add(&marker->tally, TC_SCORE_SSIM, tc_ssim(reference, images, NULL));
  }
  if (marker->geometry->frames > 1)
    mark_registration(marker, &result->motion, reference ? reference : images);
  for (int phase = ED; phase <= ES && marker->truth[ED]; phase++)
    memcpy(tc_array_at(marker->predicted[phase], slice),
           tc_array_at(result->labels, marker->frames[phase]),
           (gsize)marker->geometry->ny * marker->geometry->nx);
  if (has_systole(marker))
    mark_systole(marker, slice, &result->motion);
}

void tc_marker_add_start(TcMarker *marker, double psnr_db) {
  tc_tally_add(&marker->tally, TC_SCORE_VIEW_SHARED_PSNR, psnr_db);
}

static double count_voxels(const TcArray *labels, TcLabel label) {
  gsize count = 0;
  for (gsize i = 0; i < labels->count; i++)
    count += labels->u8[i] == label;
  return count;
}

static void mark_masks(const TcMarker *marker, int phase, TcTally *tally) {
  const TcArray *truth = marker->truth[phase], *predicted = marker->predicted[phase];
  const double *spacing_mm = marker->geometry->spacing_mm;
  for (TcLabel label = TC_LABEL_RV; label < TC_N_LABELS; label++) {
    double dice = tc_dice(truth->u8, predicted->u8, truth->count, label);
    tc_tally_add(tally, TC_SCORE_DICE, dice);
    tc_tally_add(tally, TC_SCORE_DICE + label, dice);
    if (phase == ES)
      tc_tally_add(tally, TC_SCORE_ES_DICE, dice);
    if (isfinite(spacing_mm[0] + spacing_mm[1] + spacing_mm[2]))
      tc_tally_add(tally, TC_SCORE_HAUSDORFF, tc_hausdorff_mm(truth, predicted, label, spacing_mm));
  }
  double ratio =
      count_voxels(predicted, TC_LABEL_MYOCARDIUM) / count_voxels(truth, TC_LABEL_MYOCARDIUM);
  tc_tally_add(tally, TC_SCORE_MYOCARDIUM_BIAS, 100 * (ratio - 1));
}

static double ef_error(const TcMarker *marker, TcLabel label) {
  double left = count_voxels(marker->truth[ES], label) / count_voxels(marker->truth[ED], label);
  return 100 * fabs(left - count_voxels(marker->predicted[ES], label) /
                               count_voxels(marker->predicted[ED], label));
}

static void mark_function(const TcMarker *marker, TcTally *tally) {
  const TcArray *truth = marker->truth[ES];
  for (TcLabel label = TC_LABEL_RV; label < TC_N_LABELS; label++)
    tc_tally_add(tally, TC_SCORE_CARRIED_DICE,
                 tc_dice(truth->u8, marker->carried->u8, truth->count, label));
  double mean = marker->jacobian_sum / marker->muscle_pixels;
  tc_tally_add(tally, TC_SCORE_JACOBIAN_MEAN, mean);
  tc_tally_add(tally, TC_SCORE_JACOBIAN_SPREAD,
               sqrt(fabs(marker->jacobian_squares / marker->muscle_pixels - mean * mean)));
  tc_tally_add(tally, TC_SCORE_LV_EF_ERROR, ef_error(marker, TC_LABEL_LV));
  tc_tally_add(tally, TC_SCORE_RV_EF_ERROR, ef_error(marker, TC_LABEL_RV));
}

TcScorecard tc_marker_finish(const TcMarker *marker) {
  TcTally tally = marker->tally;
  if (marker->truth[ED])
    mark_masks(marker, ED, &tally);
  if (has_systole(marker)) {
    mark_masks(marker, ES, &tally);
    mark_function(marker, &tally);
  }
  return tc_tally_get_means(&tally);
}
