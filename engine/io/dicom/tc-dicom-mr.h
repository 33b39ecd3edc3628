/* The cine as one series of classic MR images, which every viewer and archive takes. */
#pragma once

#include "io/dicom/tc-dicom-writer.h"

/* They become the writer's source images. */
gboolean tc_dicom_write_images(TcDicomWriter *writer, GError **error);
