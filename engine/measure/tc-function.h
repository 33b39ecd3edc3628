/* Ventricular function: everything that follows from the volumes and the patient's size. */
#pragma once

#include "measure/tc-quantity.h"
#include "measure/tc-volumes.h"

/* Strain and wall thickness are left unknown; tc_analysis_new() adds them. */
TcMeasurements tc_measure_function(const TcHeart *heart, const TcVolumes *volumes);
