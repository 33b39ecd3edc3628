#include "io/dicom/tc-dicom-report.h"

#include <math.h>

/* Names Tricine as the observer; the same in every report. */
#define OBSERVER_UID "2.25.60454247866040920767462728682128210764"

#define CONTAINS "CONTAINS"
#define MODIFIER "HAS CONCEPT MOD"
#define CONTEXT "HAS OBS CONTEXT"
#define DCM(value, meaning) ((TcCode){value, "DCM", meaning})
#define LOINC(value, meaning) ((TcCode){value, "LN", meaning})

static const TcSeries SERIES = {"1.2.840.10008.5.1.4.1.1.88.22", "SR", 9004,
                                "Tricine measurements"};
static const TcCode MILLILITRES = {"ml", "UCUM", "ml"};
static const TcCode GRAMS = {"g", "UCUM", "g"};
static const TcCode PERCENT = {"%", "UCUM", "%"};
static const TcCode STROKE_VOLUME = {"90096001", "SCT", "Stroke Volume"};

typedef struct {
  TcDicomWriter *writer;
  const TcImageReference *segmentations;
  TcItem *measurements;
} Report;

typedef struct {
  TcLabel label;
  TcCode edv, esv, ef;
} VentricleCodes;

static const VentricleCodes LEFT = {
    TC_LABEL_LV,
    {"8821-1", "LN", "Left Ventricular ED Volume"},
    {"8823-7", "LN", "Left Ventricular ES Volume"},
    {"8811-2", "LN", "Left ventricular ejection fraction by MR"},
};
static const VentricleCodes RIGHT = {
    TC_LABEL_RV,
    {"8822-9", "LN", "Right Ventricular ED Volume"},
    {"8824-5", "LN", "Right Ventricular ES Volume"},
    {"8818-7", "LN", "Right ventricular ejection fraction by MR"},
};

static TcItem *add_content(TcItem *parent, const char *relationship, const char *type,
                           TcCode name) {
  TcItem *item = tc_item_append(parent, "ContentSequence");
  tc_item_set(item, "RelationshipType", relationship);
  tc_item_set(item, "ValueType", type);
  tc_item_append_code(item, "ConceptNameCodeSequence", name);
  return item;
}

static TcItem *add_container(TcItem *parent, TcCode name) {
  TcItem *item = add_content(parent, CONTAINS, "CONTAINER", name);
  tc_item_set(item, "ContinuityOfContent", "SEPARATE");
  return item;
}

static void add_code(TcItem *parent, const char *relationship, TcCode name, TcCode value) {
  tc_item_append_code(add_content(parent, relationship, "CODE", name), "ConceptCodeSequence",
                      value);
}

static void add_text(TcItem *parent, const char *relationship, TcCode name, const char *text) {
  tc_item_set(add_content(parent, relationship, "TEXT", name), "TextValue", text);
}

static void add_uid(TcItem *parent, TcCode name, const char *uid) {
  tc_item_set(add_content(parent, CONTEXT, "UIDREF", name), "UID", uid);
}

static TcItem *add_image(TcItem *parent, TcCode name, const TcImageReference *image) {
  return tc_item_append_reference(add_content(parent, CONTAINS, "IMAGE", name),
                                  "ReferencedSOPSequence", image);
}

/* Viewers print the number as it is stored, so it is rounded as in the other exports. */
static void add_number(TcItem *parent, TcCode name, double value, TcCode unit) {
  if (!isfinite(value))
    return;
  TcItem *measured =
      tc_item_append(add_content(parent, CONTAINS, "NUM", name), "MeasuredValueSequence");
  tc_item_set_decimals(measured, "NumericValue", (double[]){round(value * 1000) / 1000}, 1);
  tc_item_append_code(measured, "MeasurementUnitsCodeSequence", unit);
}

static void set_template(TcItem *container, const char *identifier) {
  TcItem *item = tc_item_append(container, "ContentTemplateSequence");
  tc_item_set(item, "MappingResource", "DCMR");
  tc_item_set(item, "TemplateIdentifier", identifier);
}

static TcItem *add_group(const Report *report, const char *template, TcLabel label,
                         const char *aspect) {
  TcItem *group = add_container(report->measurements, DCM("125007", "Measurement Group"));
  g_autofree char *name = g_strdup_printf("%s, %s", tc_label_code(label).meaning, aspect);
  set_template(group, template);
  add_text(group, CONTEXT, DCM("112039", "Tracking Identifier"), name);
  add_uid(group, DCM("112040", "Tracking Unique Identifier"), tc_writer_new_uid(report->writer));
  add_code(group, MODIFIER, (TcCode){"363698007", "SCT", "Finding Site"}, tc_label_code(label));
  return group;
}

/* A measurement of one segment, which points to that segment and to its images. */
static void add_segment_group(const Report *report, TcDicomPhaseKind kind, TcLabel label,
                              TcCode name, double value, TcCode unit) {
  if (!isfinite(value))
    return;
  TcItem *group =
      add_group(report, "1411", label, kind == TC_DICOM_ED ? "end-diastole" : "end-systole");
  TcItem *segment =
      add_image(group, DCM("121191", "Referenced Segment"), &report->segmentations[kind]);
  tc_item_set_integer(segment, "ReferencedSegmentNumber", label);

  g_autoptr(GArray) images =
      tc_writer_source_images(report->writer, tc_dicom_phase(report->writer->result, kind)->frame);
  for (guint i = 0; i < images->len; i++)
    add_image(group, DCM("121233", "Source image for segmentation"),
              &g_array_index(images, TcImageReference, i));
  add_number(group, name, value, unit);
}

static void add_ventricle(const Report *report, const VentricleCodes *codes,
                          const TcDicomVentricle *values) {
  add_segment_group(report, TC_DICOM_ED, codes->label, codes->edv, values->edv_ml, MILLILITRES);
  add_segment_group(report, TC_DICOM_ES, codes->label, codes->esv, values->esv_ml, MILLILITRES);
  if (!isfinite(values->stroke_volume_ml) && !isfinite(values->ef_percent))
    return;
  TcItem *group = add_group(report, "1501", codes->label, "function");
  add_number(group, STROKE_VOLUME, values->stroke_volume_ml, MILLILITRES);
  add_number(group, codes->ef, values->ef_percent, PERCENT);
}

static void add_heading(TcItem *top) {
  tc_item_set(top, "ValueType", "CONTAINER");
  tc_item_set(top, "ContinuityOfContent", "SEPARATE");
  tc_item_append_code(top, "ConceptNameCodeSequence", DCM("126000", "Imaging Measurement Report"));
  set_template(top, "1500");
  add_code(top, MODIFIER, DCM("121049", "Language of Content Item and Descendants"),
           (TcCode){"en", "RFC5646", "English"});
  add_code(top, CONTEXT, DCM("121005", "Observer Type"), DCM("121007", "Device"));
  add_uid(top, DCM("121012", "Device Observer UID"), OBSERVER_UID);
  add_text(top, CONTEXT, DCM("121013", "Device Observer Name"), TC_DICOM_SOFTWARE);
  add_code(top, MODIFIER, DCM("121058", "Procedure reported"),
           (TcCode){"241620005", "SCT", "Cardiac MRI"});
}

static void add_comments(TcItem *top, const TcDicomExport *result) {
  TcItem *comments = add_container(top, (TcCode){"C0034375", "UMLS", "Qualitative Evaluations"});
  const TcCode comment = DCM("121106", "Comment");
  add_text(comments, CONTAINS, comment, TC_DICOM_CAUTION);
  add_text(comments, CONTAINS, comment, "Papillary muscles count as cavity.");
  add_text(comments, CONTAINS, comment,
           result->ed.corrected || result->es.corrected
               ? "The masks were corrected or imported by the user."
               : "A neural network drew the masks, and nobody has corrected them.");
  if (result->simulated)
    add_text(comments, CONTAINS, comment, "The data are simulated.");
}

static void add_evidence(const Report *report, TcItem *top) {
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(TcImageReference));
  for (TcDicomPhaseKind kind = TC_DICOM_ED; kind < TC_DICOM_N_PHASES; kind++) {
    g_autoptr(GArray) images = tc_writer_source_images(
        report->writer, tc_dicom_phase(report->writer->result, kind)->frame);
    g_array_append_vals(all, images->data, images->len);
    g_array_append_vals(all, &report->segmentations[kind], 1);
  }
  TcItem *study = tc_item_append(top, "CurrentRequestedProcedureEvidenceSequence");
  tc_item_set(study, "StudyInstanceUID",
              g_hash_table_lookup(report->writer->source->attributes, "StudyInstanceUID"));
  tc_item_list_series(study, "ReferencedSOPSequence", all);
}

gboolean tc_dicom_write_report(TcDicomWriter *writer,
                               const TcImageReference segmentations[TC_DICOM_N_PHASES],
                               GError **error) {
  const TcDicomExport *result = writer->result;
  g_autoptr(TcDataset) dataset = tc_writer_begin(writer, &SERIES, 1, &(TcImageReference){0});
  TcItem *top = tc_dataset_top(dataset);
  tc_item_set(top, "CompletionFlag", "COMPLETE");
  tc_item_set(top, "VerificationFlag", "UNVERIFIED");
  tc_item_set(top, "ReferencedPerformedProcedureStepSequence", NULL);
  tc_item_set(top, "PerformedProcedureCodeSequence", NULL);
  add_heading(top);

  Report report = {writer, segmentations,
                   add_container(top, DCM("126010", "Imaging Measurements"))};
  add_ventricle(&report, &LEFT, &result->lv);
  add_segment_group(&report, TC_DICOM_ED, TC_LABEL_MYOCARDIUM,
                    LOINC("18087-7", "Left Ventricle Mass"), result->lv_mass_g, GRAMS);
  add_ventricle(&report, &RIGHT, &result->rv);
  add_comments(top, result);
  add_evidence(&report, top);
  return tc_writer_save(writer, dataset, "report.dcm", error);
}
