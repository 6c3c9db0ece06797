#pragma once

#include "readers/Format.h"

// Logs of metrics in text, read as curves.
namespace tensorscope {

/// A table with a header, as Keras, Lightning and Ultralytics write.
Format csvLogFormat();
Format jsonLinesFormat();
/// Hugging Face's `trainer_state.json`, a list of rows, or Keras's `history` as lists by name.
Format jsonHistoryFormat();

} // namespace tensorscope
