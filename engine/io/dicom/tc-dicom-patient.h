/* The patient, as a DICOM header states it. */
#pragma once

#include "io/dicom/tc-dataset.h"
#include "io/tc-scan.h"

/* The caller owns the text. The heart rate is left unknown: it belongs to a stack. */
TcPatient tc_dicom_patient_read(TcItem *header);

/* YYYY-MM-DD from a DICOM date, or NULL; anonymisers leave such dates as 20120000. */
char *tc_dicom_date_to_iso(const char *date);
