cc.has_header('volk.h', required: true)
engine_dependencies += dependency('dl')
engine_sources += shader_sources + files(
  'encoders/tc-encode-conv.c',
  'encoders/tc-encode-mix.c',
  'encoders/tc-encode-pixels.c',
  'encoders/tc-encode-reduce.c',
  'encoders/tc-encode-residual.c',
  'encoders/tc-job.c',
  'tc-adapter.c',
  'tc-recording.c',
  'tc-gpu-program.c',
  'tc-gpu.c',
  'tc-loader.c',
  'tc-matrix-trial.c',
  'tc-pipelines.c',
  'tc-gpu-schedule.c',
  'tc-vulkan.c',
)
