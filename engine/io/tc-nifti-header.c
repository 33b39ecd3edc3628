#include "io/tc-nifti-header.h"

#include "base/tc-error.h"
#include "io/tc-scan.h"

#include <glib/gi18n.h>

#define MAX_OFFSET (1 << 26)
#define TOLERANCE 1e-3
/* Converters often store a repetition time, or 1 s, as the step along the fourth axis. */
#define MIN_FRAME_MS 5
#define MAX_FRAME_MS 250

static const double ras_from_lps[3] = {-1, -1, 1}; /* and back */

int tc_nifti_header_version(const void *bytes) {
  guint32 size;
  memcpy(&size, bytes, sizeof size);
  size = MIN(size, GUINT32_SWAP_LE_BE(size));
  return size == sizeof(nifti_1_header) ? 1 : size == sizeof(nifti_2_header) ? 2 : 0;
}

static nifti_2_header widen(const nifti_1_header *old) {
  nifti_2_header raw = {
      .datatype = old->datatype,
      .vox_offset = fabsf(old->vox_offset) <= MAX_OFFSET ? (gint64)old->vox_offset : -1,
      .scl_slope = old->scl_slope,
      .scl_inter = old->scl_inter,
      .xyzt_units = (guchar)old->xyzt_units,
      .qform_code = old->qform_code,
      .sform_code = old->sform_code,
      .quatern_b = old->quatern_b,
      .quatern_c = old->quatern_c,
      .quatern_d = old->quatern_d,
      .qoffset_x = old->qoffset_x,
      .qoffset_y = old->qoffset_y,
      .qoffset_z = old->qoffset_z,
  };
  memcpy(raw.magic, old->magic, sizeof old->magic);
  for (int i = 0; i < 8; i++) {
    raw.dim[i] = old->dim[i];
    raw.pixdim[i] = old->pixdim[i];
  }
  for (int i = 0; i < 4; i++) {
    raw.srow_x[i] = old->srow_x[i];
    raw.srow_y[i] = old->srow_y[i];
    raw.srow_z[i] = old->srow_z[i];
  }
  return raw;
}

static gboolean decode(const void *bytes, gsize length, nifti_2_header *raw, gboolean *swapped,
                       GError **error) {
  int version = length >= sizeof(guint32) ? tc_nifti_header_version(bytes) : 0;
  if (version == 0)
    return tc_fail(error, TC_ERROR_INVALID, _("It is not a NIfTI file"));
  gint64 size = version == 1 ? sizeof(nifti_1_header) : sizeof(nifti_2_header);
  if (length < (gsize)size)
    return tc_fail(error, TC_ERROR_INVALID, _("The file is truncated within its header"));
  union {
    nifti_1_header one;
    nifti_2_header two;
  } stored;
  memcpy(&stored, bytes, size);
  *swapped = stored.one.sizeof_hdr != size;
  if (*swapped)
    swap_nifti_header(&stored, version);
  *raw = version == 1 ? widen(&stored.one) : stored.two;
  if (raw->magic[0] != 'n' || raw->magic[1] != '+')
    return tc_fail(error, TC_ERROR_UNSUPPORTED,
                   _("It is the header of an Analyze or NIfTI pair; convert it to one .nii file"));
  if (raw->vox_offset == 0)
    raw->vox_offset = size + sizeof(nifti1_extender);
  if (raw->vox_offset < size || raw->vox_offset > MAX_OFFSET || raw->dim[0] < 1 || raw->dim[0] > 7)
    return tc_fail(error, TC_ERROR_INVALID, _("The NIfTI header is damaged"));
  return TRUE;
}

static double dot(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Takes the place and the steps from a voxel-to-RAS matrix, unless that is degenerate. */
static gboolean take_matrix(TcGeometry *geometry, nifti_dmat44 matrix) {
  TcGeometry taken = *geometry;
  for (int axis = 0; axis < 3; axis++) {
    double *direction = taken.axes[axis];
    for (int i = 0; i < 3; i++)
      direction[i] = ras_from_lps[i] * matrix.m[i][axis];
    taken.spacing_mm[axis] = sqrt(dot(direction, direction));
    taken.origin_mm[axis] = ras_from_lps[axis] * matrix.m[axis][3];
    if (!isnormal(taken.spacing_mm[axis]) || !isfinite(taken.origin_mm[axis]))
      return FALSE;
    for (int i = 0; i < 3; i++)
      direction[i] /= taken.spacing_mm[axis];
  }
  if (fabs(dot(taken.axes[0], taken.axes[1])) > 10 * TOLERANCE ||
      hypot(dot(taken.axes[0], taken.axes[2]), dot(taken.axes[1], taken.axes[2])) > 0.9)
    return FALSE;
  *geometry = taken;
  return TRUE;
}

static gboolean take_sform(TcGeometry *geometry, const nifti_2_header *raw) {
  nifti_dmat44 matrix = {0};
  for (int i = 0; i < 4; i++) {
    matrix.m[0][i] = raw->srow_x[i];
    matrix.m[1][i] = raw->srow_y[i];
    matrix.m[2][i] = raw->srow_z[i];
  }
  return raw->sform_code > 0 && take_matrix(geometry, matrix);
}

/* With steps of 1, since the qform's spacing is pixdim. */
static gboolean take_qform(TcGeometry *geometry, const nifti_2_header *raw) {
  return raw->qform_code > 0 &&
         take_matrix(geometry, nifti_quatern_to_dmat44(
                                   raw->quatern_b, raw->quatern_c, raw->quatern_d, raw->qoffset_x,
                                   raw->qoffset_y, raw->qoffset_z, 1, 1, 1, raw->pixdim[0]));
}

static gboolean agree(const double a[3], const double b[3]) {
  for (int i = 0; i < 3; i++)
    if (!(fabs(a[i] - b[i]) <= TOLERANCE * a[i]))
      return FALSE;
  return TRUE;
}

/* Volumes need the distance between the slices' planes, whatever their shift within the plane. */
static gboolean remove_shear(TcGeometry *geometry) {
  double *normal = geometry->axes[2];
  double along_x = dot(normal, geometry->axes[0]), along_y = dot(normal, geometry->axes[1]);
  if (hypot(along_x, along_y) < 10 * TOLERANCE)
    return FALSE;
  double upright = sqrt(1 - along_x * along_x - along_y * along_y);
  for (int i = 0; i < 3; i++)
    normal[i] =
        (normal[i] - along_x * geometry->axes[0][i] - along_y * geometry->axes[1][i]) / upright;
  geometry->spacing_mm[2] *= upright;
  return TRUE;
}

/* Sets the origin, axes and spacing in the header's unit, and gives a note or NULL. */
static const char *place(TcGeometry *geometry, const nifti_2_header *raw) {
  static const double ones[3] = {1, 1, 1};
  double pixdim[3] = {fabs(raw->pixdim[1]), fabs(raw->pixdim[2]), fabs(raw->pixdim[3])};
  gboolean has_sform = take_sform(geometry, raw);
  gboolean pixdim_is_unset = agree(pixdim, ones) || !isnormal(pixdim[0] * pixdim[1] * pixdim[2]);
  if (has_sform && (agree(geometry->spacing_mm, pixdim) || pixdim_is_unset))
    return remove_shear(geometry) ? N_("The slices are shifted against each other; exports stack "
                                       "them straight above the first.")
                                  : NULL;
  take_qform(geometry, raw);
  remove_shear(geometry);
  memcpy(geometry->spacing_mm, pixdim, sizeof pixdim);
  return has_sform ? N_("The header’s sform contradicts its voxel size (pixdim), so the voxel size "
                        "was used.")
                   : NULL;
}

static void convert_units(TcGeometry *geometry, const nifti_2_header *raw) {
  int space = XYZT_TO_SPACE(raw->xyzt_units), time = XYZT_TO_TIME(raw->xyzt_units);
  double mm = space == NIFTI_UNITS_METER ? 1e3 : space == NIFTI_UNITS_MICRON ? 1e-3 : 1;
  double *spacing = geometry->spacing_mm;
  /* A step of 1 with no unit is what is written for want of a spacing. Pixels can be 1 mm wide, so
   * theirs is doubted only along with that of the slices. */
  if (space == NIFTI_UNITS_UNKNOWN && fabs(spacing[2] - 1) < TOLERANCE) {
    spacing[2] = NAN;
    if (fabs(spacing[0] - 1) < TOLERANCE && fabs(spacing[1] - 1) < TOLERANCE)
      spacing[0] = spacing[1] = NAN;
  }
  for (int axis = 0; axis < 3; axis++) {
    spacing[axis] = isnormal((float)(spacing[axis] * mm)) ? spacing[axis] * mm : NAN;
    geometry->origin_mm[axis] *= mm;
  }
  double ms = time == NIFTI_UNITS_SEC    ? 1e3
              : time == NIFTI_UNITS_MSEC ? 1
              : time == NIFTI_UNITS_USEC ? 1e-3
                                         : NAN;
  double frame_ms = raw->pixdim[4] * ms;
  if (geometry->frames > 1 && frame_ms >= MIN_FRAME_MS && frame_ms <= MAX_FRAME_MS)
    geometry->frame_ms = frame_ms;
}

/* No heart lies along the body's axes, so a header that says so was made up by a converter. */
static gboolean is_oblique(const TcGeometry *geometry) {
  const double *normal = geometry->axes[2];
  return MAX(MAX(fabs(normal[0]), fabs(normal[1])), fabs(normal[2])) < 1 - TOLERANCE;
}

gboolean tc_nifti_header_parse(const void *bytes, gsize length, TcNiftiHeader *header,
                               GError **error) {
  nifti_2_header raw;
  if (!decode(bytes, length, &raw, &header->swapped, error))
    return FALSE;
  for (gint64 axis = raw.dim[0] + 1; axis < 8; axis++)
    raw.dim[axis] = 1;
  if (raw.dim[5] > 1 || raw.dim[6] > 1 || raw.dim[7] > 1)
    return tc_fail(error, TC_ERROR_UNSUPPORTED,
                   _("It has more than four axes, as a motion field does; a cine has x, y, slice "
                     "and frame"));
  if (!tc_scan_check_size(raw.dim[1], raw.dim[2], raw.dim[3], raw.dim[4], 0, error))
    return FALSE;
  header->geometry = tc_geometry_of_size(raw.dim[1], raw.dim[2], raw.dim[3], raw.dim[4]);
  header->note = place(&header->geometry, &raw);
  convert_units(&header->geometry, &raw);
  header->geometry.oriented = is_oblique(&header->geometry);
  header->datatype = raw.datatype;
  header->offset = raw.vox_offset;
  gboolean scaled = isnormal(raw.scl_slope);
  header->slope = scaled ? raw.scl_slope : 1;
  header->intercept = scaled && isfinite(raw.scl_inter) ? raw.scl_inter : 0;
  return TRUE;
}

void tc_nifti_header_step(const TcGeometry *geometry, int axis, double step[3]) {
  double spacing = isnan(geometry->spacing_mm[axis]) ? 1 : geometry->spacing_mm[axis];
  for (int i = 0; i < 3; i++)
    step[i] = spacing * geometry->axes[axis][i];
}

static void set_transforms(nifti_1_header *header, const TcGeometry *geometry) {
  nifti_dmat44 matrix = {0};
  for (int axis = 0; axis < 3; axis++) {
    double step[3];
    tc_nifti_header_step(geometry, axis, step);
    for (int i = 0; i < 3; i++)
      matrix.m[i][axis] = ras_from_lps[i] * step[i];
    matrix.m[axis][3] = ras_from_lps[axis] * geometry->origin_mm[axis];
  }
  for (int i = 0; i < 4; i++) {
    header->srow_x[i] = matrix.m[0][i];
    header->srow_y[i] = matrix.m[1][i];
    header->srow_z[i] = matrix.m[2][i];
  }
  double quaternion[3], offset[3], pixdim[4];
  nifti_dmat44_to_quatern(matrix, &quaternion[0], &quaternion[1], &quaternion[2], &offset[0],
                          &offset[1], &offset[2], &pixdim[1], &pixdim[2], &pixdim[3], &pixdim[0]);
  header->quatern_b = quaternion[0];
  header->quatern_c = quaternion[1];
  header->quatern_d = quaternion[2];
  header->qoffset_x = offset[0];
  header->qoffset_y = offset[1];
  header->qoffset_z = offset[2];
  for (int i = 0; i < 4; i++)
    header->pixdim[i] = pixdim[i];
  header->qform_code = header->sform_code =
      geometry->oriented ? NIFTI_XFORM_SCANNER_ANAT : NIFTI_XFORM_ALIGNED_ANAT;
}

nifti_1_header tc_nifti_header_make(const TcGeometry *geometry) {
  const double *spacing = geometry->spacing_mm;
  gboolean timed = !isnan(geometry->frame_ms);
  nifti_1_header header = {
      .sizeof_hdr = sizeof header,
      .dim = {3, geometry->nx, geometry->ny, geometry->slices, 1, 1, 1, 1},
      .pixdim = {[4] = timed ? geometry->frame_ms / 1e3 : 1, 1, 1, 1},
      .vox_offset = sizeof header + sizeof(nifti1_extender),
      .scl_slope = 1,
      .xyzt_units = (isnan(spacing[0] * spacing[1] * spacing[2]) ? 0 : NIFTI_UNITS_MM) |
                    (timed ? NIFTI_UNITS_SEC : 0),
      .magic = "n+1",
  };
  set_transforms(&header, geometry);
  return header;
}
