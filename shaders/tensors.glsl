// What every kernel is given: one tensor to write, several to read, their shapes, and the
// ARGUMENTS that it defines before it includes this. engine/vulkan/tc-gpu-schedule.h is the other side.
// Indices count elements. Values are fp32 once loaded, however they are stored.
#extension GL_EXT_control_flow_attributes : require
#if HALF_STORAGE
#extension GL_EXT_shader_16bit_storage : require
#endif

layout(local_size_x_id = 0) in;
layout(constant_id = 0) const int THREADS = 1;
layout(constant_id = 1) const int HALVES = 0; // stored in fp16: bit 0 the output, bit i + 1 input i
layout(constant_id = 2) const int WIDTH = 1;  // elements that a thread takes at once: 1, 2 or 4

struct Shape {
  int t, y, x, c;
};

#ifndef ARGUMENTS
#define ARGUMENTS
#endif
layout(push_constant) uniform Arguments {
  Shape shape; // of the output
  Shape shapes[4];
  ARGUMENTS
};

const int MOST_INPUTS = 12;

#define OUTPUT(type, name) layout(binding = 0) buffer name##_block { type at[]; } name
#define INPUTS(type, name) \
  layout(binding = 1) readonly buffer name##_block { type at[]; } name[MOST_INPUTS]

OUTPUT(float, out_full1);
OUTPUT(vec2, out_full2);
OUTPUT(vec4, out_full4);
INPUTS(float, in_full1);
INPUTS(vec2, in_full2);
INPUTS(vec4, in_full4);
#if HALF_STORAGE
OUTPUT(float16_t, out_half1);
OUTPUT(f16vec2, out_half2);
OUTPUT(f16vec4, out_half4);
INPUTS(float16_t, in_half1);
INPUTS(f16vec2, in_half2);
INPUTS(f16vec4, in_half4);
#endif

// Fewer than four elements are repeated to fill the vector.
#define READ(one, two, four)             \
  if (width == 4)                        \
    return vec4(four.at[index >> 2]);    \
  if (width == 2)                        \
    return vec2(two.at[index >> 1]).xyxy; \
  return vec4(float(one.at[index]))

// `index` is a multiple of `width`.
vec4 load_as(int source, bool is_half, int width, int index) {
#if HALF_STORAGE
  if (is_half) {
    READ(in_half1[source], in_half2[source], in_half4[source]);
  }
#endif
  READ(in_full1[source], in_full2[source], in_full4[source]);
}

vec4 load_some(int source, int width, int index) {
  return load_as(source, (HALVES & 2 << source) != 0, width, index);
}

vec4 load(int source, int index) {
  return load_some(source, WIDTH, index);
}

float load_one(int source, int index) {
  return load_some(source, 1, index).x;
}

vec4 load_output(int index) {
  const int width = WIDTH;
#if HALF_STORAGE
  if ((HALVES & 1) != 0) {
    READ(out_half1, out_half2, out_half4);
  }
#endif
  READ(out_full1, out_full2, out_full4);
}

void store(int index, vec4 value) {
#if HALF_STORAGE
  if ((HALVES & 1) != 0) {
    if (WIDTH == 4)
      out_half4.at[index >> 2] = f16vec4(value);
    else if (WIDTH == 2)
      out_half2.at[index >> 1] = f16vec2(value.xy);
    else
      out_half1.at[index] = float16_t(value.x);
    return;
  }
#endif
  if (WIDTH == 4)
    out_full4.at[index >> 2] = value;
  else if (WIDTH == 2)
    out_full2.at[index >> 1] = value.xy;
  else
    out_full1.at[index] = value.x;
}

// Channels c to c + 3 of a pixel, with zeros past the last. `whole` if they come in fours.
vec4 load_quad(int source, bool whole, int pixel, int c) {
  int channels = shapes[source].c;
  vec4 quad = vec4(0);
  if (!whole) {
    [[dont_unroll]] for (int i = 0; i < min(4, channels - c); i++)
      quad[i] = load_one(source, pixel * channels + c + i);
  } else if (c < channels) {
    quad = load_some(source, 4, pixel * channels + c);
  }
  return quad;
}

// Workgroups are numbered through two axes, as one may be too short. The last few may be spare.
int group_index() {
  return int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
}

int local_index() {
  return int(gl_LocalInvocationID.x);
}

// The remainder of `number`, which becomes the quotient.
int take(inout int number, int base) {
  int quotient = int(uint(number) / uint(base)), remainder = number - quotient * base;
  number = quotient;
  return remainder;
}

int divide_up(int a, int b) {
  return int(uint(a + b - 1) / uint(b));
}

struct Place {
  int index, t, y, x, c;
};

// This thread's place, when each takes `width` elements of a tensor. False if none is left for it.
bool find_place(Shape s, int width, out Place p) {
  p.index = p.t = (group_index() * THREADS + local_index()) * width;
  p.c = take(p.t, s.c);
  p.x = take(p.t, s.x);
  p.y = take(p.t, s.y);
  return p.t < s.t;
}

// A single frame stands for all.
int index_of(Shape s, int t, int y, int x, int c) {
  return ((min(t, s.t - 1) * s.y + y) * s.x + x) * s.c + c;
}

bool within(int value, int size) {
  return uint(value) < uint(size);
}

// Some drivers build tanh from exp, which overflows.
vec4 safe_tanh(vec4 x) {
  return mix(tanh(x), sign(x), greaterThan(abs(x), vec4(10)));
}
