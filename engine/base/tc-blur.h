#pragma once

#include <glib.h>

/* Gaussian blur of a [ny][nx][channels] image, in place, with the edge repeated. Standard
 * deviations are in pixels; 0 leaves that axis alone. */
void tc_blur(float *image, int nx, int ny, int channels, float sigma_x, float sigma_y);
