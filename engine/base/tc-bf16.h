/* bfloat16: the upper half of a float. */
#pragma once

#include <glib.h>

typedef union {
  float real;
  guint32 bits;
} TcFloatBits;

static inline float tc_widen(guint16 value) {
  return (TcFloatBits){.bits = (guint32)value << 16}.real;
}

static inline guint16 tc_narrow(float value) {
  return (guint16)(((TcFloatBits){.real = value}.bits + 0x8000) >> 16);
}
