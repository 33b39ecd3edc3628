/* The actions that ask for a file or a folder. Writing happens on a worker. */
#pragma once

#include "window/tc-window.h"

typedef enum {
  TC_FILE_OPEN,
  TC_FILE_OPEN_FOLDER,
  TC_FILE_OPEN_SHELF,
  TC_FILE_IMPORT,
  TC_FILE_SAVE,
  TC_FILE_SAVE_AS,
  TC_FILE_PICTURE,
  TC_FILE_FILM,
  TC_FILE_REPORT,
  TC_FILE_EXPORT,
  TC_FILE_DATASET,
} TcFileAction;

void tc_file_action_run(TcWindow *window, TcFileAction action);
