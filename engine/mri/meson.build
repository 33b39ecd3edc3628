engine_sources += files('tc-acquisition.c', 'tc-maps.c', 'tc-sampling.c', 'tc-simulation.c')
