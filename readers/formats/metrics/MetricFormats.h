#pragma once

#include "readers/Format.h"

// Logs of metrics that are no event files, read as curves.
namespace tensorscope {

/// A table with a header, as Keras, Lightning and Ultralytics write.
Format csvLogFormat();
Format jsonLinesFormat();
/// Hugging Face's `trainer_state.json`, Sacred's `metrics.json`, a list of rows, or Keras's `history` as
/// lists by name.
Format jsonHistoryFormat();
/// Keras's `history`, as a dict of lists.
Format pickledHistoryFormat();
/// The `results.txt` of YOLOv5 up to 5.0 and of YOLOv7, which has no header.
Format yoloResultsFormat();

} // namespace tensorscope
