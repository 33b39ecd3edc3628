#pragma once

/* The build's folder of that name if the program runs from where it was built, else `installed`. */
char *tc_find_data_folder(const char *built, const char *installed);
