#pragma once

#define TC_RESOURCES "/org/tricine/Tricine/"

/* Shows the window, opens `path` in it unless that is NULL, and gives the exit status. */
int tc_application_run(const char *path);

/* Makes the templates, style and icons available. tc_application_run() calls it. */
void tc_application_register_resources(void);
