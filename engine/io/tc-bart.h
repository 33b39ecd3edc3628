/* BART's pair of files: NAME.hdr gives the sizes and NAME.cfl the complex floats. A `path` here is
 * either file of the pair, or NAME alone. */
#pragma once

#include "io/tc-scan.h"

/* The dimensions that a cine uses, of which the first is fastest. */
enum {
  TC_BART_READOUT = 0,
  TC_BART_PHASE = 1,
  TC_BART_PARTITION = 2,
  TC_BART_COIL = 3,
  TC_BART_FRAME = 10,
  TC_BART_SLICE = 13,
  TC_BART_DIMENSIONS = 16,
};

/* A section that BART skips. Without it nothing would tell exported images from k-space. */
#define TC_BART_IMAGES_SECTION "Tricine images"

/* The file of the pair that ends in `suffix`, ".cfl" or ".hdr". */
char *tc_bart_path(const char *path, const char *suffix);

gboolean tc_bart_recognise(const char *path);
TcScan *tc_bart_open(const char *path, GError **error);

/* Writes a stack a slice at a time, all of them lines or all images, and of one shape. Nothing
 * appears under `path` before tc_bart_writer_finish(). */
typedef struct TcBartWriter TcBartWriter;

TcBartWriter *tc_bart_writer_new(const char *path, GError **error);

/* As centred k-space, with zeros where nothing was acquired. */
gboolean tc_bart_writer_add_lines(TcBartWriter *writer, const TcLines *lines, GError **error);

/* F32 or C32 [frame][y][x]. */
gboolean tc_bart_writer_add_images(TcBartWriter *writer, const TcArray *images, GError **error);

gboolean tc_bart_writer_finish(TcBartWriter *writer, GError **error);
void tc_bart_writer_free(TcBartWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcBartWriter, tc_bart_writer_free)
