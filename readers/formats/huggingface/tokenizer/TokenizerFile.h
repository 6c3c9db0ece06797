#pragma once

#include "model/graph/Tokenizer.h"
#include "readers/containers/io/Location.h"

namespace tensorscope::huggingface {

/// From the text of a `tokenizer.json`. Throws for a part that is not known, by its name.
Tokenizer parseTokenizer(QByteArrayView json, const Task& task = {});

/// The file's tokenizer. The last few are kept, rather than one for every checkpoint of a training.
std::shared_ptr<const Tokenizer> sharedTokenizer(const Location& file, const Task& task);

} // namespace tensorscope::huggingface
