#include "io/dicom/tc-dicom-notes.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>

static char *describe_unreadable(const TcCatalogue *catalogue) {
  return g_strdup_printf(ngettext("%d DICOM file could not be read (%s).",
                                  "%d DICOM files could not be read (the first is %s).",
                                  catalogue->unreadable),
                         catalogue->unreadable, catalogue->first_fault);
}

gboolean tc_dicom_check_frames(const TcCatalogue *catalogue, const TcStack *stack, GError **error) {
  for (guint slice = 0; slice < stack->cines->len; slice++) {
    const TcCine *cine = tc_stack_cine(stack, slice);
    if (cine->frames == stack->typical->frames)
      continue;
    g_autofree char *cause = catalogue->unreadable > 0 ? describe_unreadable(catalogue)
                                                       : g_strdup(_("Files may be missing."));
    return tc_fail(
        error, TC_ERROR_INVALID,
        ngettext("Slice %u (series %d) has %d frame where others have %d. %s",
                 "Slice %u (series %d) has %d frames where others have %d. %s", cine->frames),
        slice + 1, cine->first->series_number, cine->frames, stack->typical->frames, cause);
  }
  return TRUE;
}

static void note_spacing(const TcStack *stack, gboolean spacing_given, TcScan *scan) {
  if (stack->uneven_after >= 0) {
    int slice = stack->uneven_after;
    tc_scan_note(
        scan,
        spacing_given
            ? N_("Slices %d and %d are %.1f mm apart, unlike the others, so a slice may be "
                 "missing. Volumes use the spacing that was given, and leave that slice out.")
            : N_("Slices %d and %d are %.1f mm apart, unlike the others, so a slice may be "
                 "missing. The slice spacing and the volumes are unknown."),
        slice + 1, slice + 2, tc_stack_gap_mm(stack, slice));
  }
  if (!stack->typical->first->plane.scaled && !spacing_given)
    tc_scan_note(scan, N_("The images do not state their pixel spacing."));
}

static void note_slices(const TcStack *stack, TcScan *scan) {
  const TcDicomImage *typical = stack->typical->first;
  for (guint slice = 0; slice < stack->cines->len; slice++)
    if (!tc_plane_same_grid(&tc_stack_cine(stack, slice)->first->plane, &typical->plane))
      tc_scan_note(scan,
                   N_("Slice %d has a field of view of its own and was resampled to the stack’s."),
                   (int)slice + 1);
  if (stack->repeats > 0)
    tc_scan_note(scan, N_("Cines left out as repeats of a later or more fitting one: %d."),
                 stack->repeats);
  if (stack->off_grid > 0)
    tc_scan_note(scan, N_("Parallel cines left out for not fitting the stack’s even spacing: %d."),
                 stack->off_grid);
}

/* Positions cannot show that the first or last slice is missing, or the same frames everywhere. */
static void note_counts(const TcCatalogue *catalogue, const TcStack *stack, TcScan *scan) {
  const TcDicomImage *typical = stack->typical->first;
  int found = 0;
  for (guint i = 0; i < catalogue->cines->len; i++) {
    const TcCine *cine = catalogue->cines->pdata[i];
    found += g_str_equal(cine->first->series_uid, typical->series_uid) ? cine->frames : 0;
  }
  if (typical->stated_frames > stack->typical->frames)
    tc_scan_note(scan, N_("The headers state %d frames a slice, but the files hold %d."),
                 typical->stated_frames, stack->typical->frames);
  else if (typical->stated_images > found)
    tc_scan_note(scan,
                 N_("The headers state %d images, but the files hold %d. Check that the "
                    "stack covers the whole heart."),
                 typical->stated_images, found);
}

void tc_dicom_add_notes(const TcCatalogue *catalogue, const TcStack *stack, gboolean spacing_given,
                        TcScan *scan) {
  guint index = 0, count = catalogue->stacks->len;
  g_ptr_array_find(catalogue->stacks, stack, &index);
  if (count > 1)
    tc_scan_note(scan, N_("Series “%s” was opened, of %d that were found."),
                 (const char *)catalogue->names->pdata[index], (int)count);
  if (scan->geometry.oriented && !tc_plane_is_short_axis(&stack->typical->first->plane))
    tc_scan_note(scan, N_("The slices do not lie as short-axis slices usually do."));
  note_spacing(stack, spacing_given, scan);
  note_slices(stack, scan);
  note_counts(catalogue, stack, scan);
  if (catalogue->unreadable > 0) {
    tc_scan_note(scan, N_("DICOM files that could not be read: %d. The first is “%s”:"),
                 catalogue->unreadable, catalogue->first_unreadable);
    tc_scan_note(scan, "%s", catalogue->english_fault);
  }
}
