/* Sex, height, weight and heart rate, which the user can type where the input lacks them. */
#pragma once

#include "model/tc-session.h"

#include <gtk/gtk.h>

#define TC_TYPE_PATIENT_FORM (tc_patient_form_get_type())
G_DECLARE_FINAL_TYPE(TcPatientForm, tc_patient_form, TC, PATIENT_FORM, GtkGrid)

void tc_patient_form_set_session(TcPatientForm *self, TcSession *session);
