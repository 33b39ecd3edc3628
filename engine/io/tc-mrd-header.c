#include "io/tc-mrd-header.h"

#include "base/tc-error.h"
#include "io/tc-text.h"

#include <glib/gi18n.h>
#include <libxml/parser.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

/* `node` or the first of its later siblings with that name, in any namespace. */
static const xmlNode *seek(const xmlNode *node, const char *name) {
  while (node && (node->type != XML_ELEMENT_NODE || !g_str_equal(node->name, name)))
    node = node->next;
  return node;
}

/* `path` is such as "matrixSize/x". `node` may be NULL. */
static const xmlNode *find(const xmlNode *node, const char *path) {
  g_auto(GStrv) names = g_strsplit(path, "/", -1);
  for (char **name = names; *name && node; name++)
    node = seek(node->children, *name);
  return node;
}

/* NULL where missing or blank. */
static char *get_text(const xmlNode *node, const char *path) {
  xmlChar *content = xmlNodeGetContent(find(node, path));
  g_autofree char *text = g_strdup((const char *)content);
  xmlFree(content);
  return text && *g_strstrip(text) ? g_steal_pointer(&text) : NULL;
}

static gboolean has_text(const xmlNode *node, const char *path, const char *expected) {
  g_autofree char *text = get_text(node, path);
  return text && g_ascii_strcasecmp(text, expected) == 0;
}

static double get_number(const xmlNode *node, const char *path) {
  g_autofree char *text = get_text(node, path);
  return tc_text_to_number(text);
}

static double within(double value, double least, double most) {
  return value >= least && value <= most ? value : NAN;
}

static gboolean check_kind(const xmlNode *encoding, GError **error) {
  g_autofree char *trajectory = get_text(encoding, "trajectory");
  if (!trajectory)
    return tc_fail(error, TC_ERROR_INVALID, _("The MRD header does not name its trajectory"));
  g_autofree char *start = g_utf8_substring(trajectory, 0, MIN(g_utf8_strlen(trajectory, -1), 40));
  if (g_ascii_strcasecmp(trajectory, "cartesian") != 0)
    return tc_fail(error, TC_ERROR_UNSUPPORTED,
                   _("The trajectory is “%s”; non-Cartesian k-space cannot be reconstructed"),
                   g_strdelimit(start, "\r\n", ' '));
  if (get_number(encoding, "encodedSpace/matrixSize/z") > 1)
    return tc_fail(error, TC_ERROR_UNSUPPORTED,
                   _("It is a 3D acquisition; only 2D slices can be reconstructed"));
  return TRUE;
}

static gboolean read_axis(const xmlNode *encoding, const char *name, int limit, TcMrdAxis *axis,
                          GError **error) {
  double size = get_number(find(encoding, "encodedSpace/matrixSize"), name);
  double pixels = get_number(find(encoding, "reconSpace/matrixSize"), name);
  if (!(size >= 1 && pixels >= 1 && size == floor(size) && pixels == floor(pixels)))
    return tc_fail(error, TC_ERROR_INVALID, _("The MRD header has no valid matrix size along %s"),
                   name);
  double field_mm = within(get_number(find(encoding, "encodedSpace/fieldOfView_mm"), name), 1, 1e4);
  double kept_mm = within(get_number(find(encoding, "reconSpace/fieldOfView_mm"), name), 1, 1e4);
  axis->spacing_mm = isnan(field_mm) ? NAN : kept_mm / pixels;
  double padded = round(field_mm / axis->spacing_mm);
  if (padded >= size) {
    size = padded;
  } else if (padded < size) {
    /* More was measured than the pixels asked for could show, and none of it is thrown away. */
    axis->spacing_mm = field_mm / size;
    pixels = MAX(round(kept_mm / axis->spacing_mm), 1);
  }
  if (size > limit)
    return tc_fail(error, TC_ERROR_TOO_LARGE,
                   _("The encoded matrix has size %g along %s, and the limit is %d"), size, name,
                   limit);
  axis->encoded = (int)size;
  axis->kept = (int)MIN(pixels, size);
  return TRUE;
}

static int get_centre_ky(const xmlNode *encoding) {
  double centre = get_number(encoding, "encodingLimits/kspace_encoding_step_1/center");
  return centre >= 0 && centre <= G_MAXUINT16
             ? (int)centre
             : (int)get_number(encoding, "encodedSpace/matrixSize/y") / 2;
}

static gboolean has_pilot_tone(const xmlNode *root) {
  for (const xmlNode *parameter = find(root, "userParameters/userParameterLong"); parameter;
       parameter = seek(parameter->next, "userParameterLong"))
    if (has_text(parameter, "name", "PilotTone") && get_number(parameter, "value") == 1)
      return TRUE;
  return FALSE;
}

static TcPatient read_patient(const xmlNode *root) {
  const xmlNode *subject = find(root, "subjectInformation");
  g_autofree char *date = get_text(root, "studyInformation/studyDate");
  gboolean has_date = date && g_regex_match_simple("^[0-9]{4}-[0-9]{2}-[0-9]{2}", date, 0, 0);
  return (TcPatient){
      .name = get_text(subject, "patientName"),
      .id = get_text(subject, "patientID"),
      .study_date = has_date ? g_strndup(date, strlen("YYYY-MM-DD")) : NULL,
      .sex = has_text(subject, "patientGender", "F")   ? TC_SEX_FEMALE
             : has_text(subject, "patientGender", "M") ? TC_SEX_MALE
                                                       : TC_SEX_UNKNOWN,
      .height_cm =
          within(100 * get_number(subject, "patientHeight_m"), TC_MIN_HEIGHT_CM, TC_MAX_HEIGHT_CM),
      .weight_kg =
          within(get_number(subject, "patientWeight_kg"), TC_MIN_WEIGHT_KG, TC_MAX_WEIGHT_KG),
      .heart_rate_bpm = NAN,
  };
}

gboolean tc_mrd_header_parse(const char *xml, int encoding, TcMrdHeader *header, GError **error) {
  g_autoptr(xmlDoc) document =
      xmlReadDoc((const xmlChar *)xml, NULL, "UTF-8",
                 XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_IGNORE_ENC);
  /* MRD has no use for a document type, whose entities could swell without bound. */
  if (!document || document->intSubset)
    return tc_fail(error, TC_ERROR_INVALID, _("The MRD header is not well-formed, plain XML"));
  const xmlNode *root = xmlDocGetRootElement(document), *node = find(root, "encoding");
  for (int i = 0; i < encoding && node; i++)
    node = seek(node->next, "encoding");
  if (!node)
    return tc_fail(error, TC_ERROR_INVALID,
                   _("The MRD header lacks the encoding that the readouts refer to"));
  if (!check_kind(node, error) ||
      !read_axis(node, "x", TC_MRD_MAX_READOUT_SAMPLES, &header->x, error) ||
      !read_axis(node, "y", TC_MAX_MATRIX, &header->y, error))
    return FALSE;
  header->centre_ky = get_centre_ky(node);
  header->calibration_embedded = has_text(node, "parallelImaging/calibrationMode", "embedded");
  header->pilot_tone = has_pilot_tone(root);
  header->patient = read_patient(root);
  return TRUE;
}

void tc_mrd_header_clear(TcMrdHeader *header) {
  tc_patient_clear(&header->patient);
}
