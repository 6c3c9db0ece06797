#pragma once

#include "model/inference/Indexing.h"

// A *place* is an element's flat index. Whatever picks elements out of an array picks their places out of
// placesIn() it, so one way of reading also says where to write.
namespace tensorscope::exported {

/// With the shape of `x`.
inference::Array placesIn(const inference::Array& x);
/// With the shape of `places`.
inference::Array valuesAt(const inference::Array& x, const inference::Array& places);
/// A copy of `x`. The values broadcast to the places.
inference::Array withValuesAt(const inference::Array& x, const inference::Array& places,
                              const inference::Array& values,
                              inference::Update update = inference::Update::Replace);

} // namespace tensorscope::exported
