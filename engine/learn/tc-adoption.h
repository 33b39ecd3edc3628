/* The model that this user's runs take when none is named, and the way back to earlier ones. They
 * are kept in the user's data folder. Any thread. */
#pragma once

#include "network/tc-model.h"

/* The model in that file, or with NULL the adopted one, which at first is the built-in one. */
TcModel *tc_adoption_open_model(const char *path, GError **error);

/* Stores a copy of `model`, and makes it the adopted one. */
gboolean tc_adoption_adopt(const TcModel *model, GError **error);

/* FALSE while the built-in model is in use. */
gboolean tc_adoption_can_go_back(void);

/* To the model that was in use before the last adoption. No model file is deleted. */
gboolean tc_adoption_go_back(GError **error);
